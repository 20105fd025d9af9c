package labelcache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func newCache(t *testing.T) (Cache, *observer.ObservedLogs) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	core, logs := observer.New(zap.WarnLevel)
	return Cache{zap.New(core)}, logs
}

func label(number byte) ports.PackedLabels {
	return ports.PackedLabels{{number}: bytes.Repeat([]byte{number}, 1+int(number))}
}

func write(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestRunsAtOnceAllAddTheirLabels(t *testing.T) {
	cache, logs := newCache(t)
	var runs sync.WaitGroup
	for run := range byte(4) {
		runs.Go(func() {
			store := cache.Open(ports.LabelSource{})
			defer store.Close()
			for i := range byte(30) {
				store.Add(label(20*run + i))
			}
		})
	}
	runs.Wait()
	stored := cache.Open(ports.LabelSource{})
	defer stored.Close()
	for number := range byte(90) {
		if key := (ports.LabelKey{number}); !bytes.Equal(stored.Label(key), label(number)[key]) {
			t.Errorf("label %d is %v", number, stored.Label(key))
		}
	}
	if logs.Len() > 0 {
		t.Errorf("the log has %v", logs.All())
	}
}

func TestLabelsTakeNoMemory(t *testing.T) {
	cache, _ := newCache(t)
	inUse := func() int64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	const count, size = 64, 1 << 17
	for name, store := range map[string]ports.LabelStore{"kept": cache.Open(ports.LabelSource{}), "scratch": cache.Scratch()} {
		before := inUse()
		for number := range byte(count) {
			store.Add(ports.PackedLabels{{number}: bytes.Repeat([]byte{number}, size)})
		}
		if grown := inUse() - before; grown > count*size/8 || !bytes.Equal(store.Label(ports.LabelKey{7}), bytes.Repeat([]byte{7}, size)) {
			t.Errorf("%s labels take %d bytes, or read back wrongly", name, grown)
		}
		store.Close()
	}
}

func decode(records []byte, into ports.PackedLabels) {
	scan(bytes.NewReader(records), func(key ports.LabelKey, at span) { into[key] = at.read(bytes.NewReader(records)) })
}

func TestEveryCutAndEveryChangedByteLosesOnlyWhatFollows(t *testing.T) {
	first := encode(label(3))
	whole := slices.Concat(first, encode(label(9)))
	for at := range whole {
		want, changed := ports.PackedLabels{}, slices.Clone(whole)
		if changed[at] ^= 0x80; at >= len(first) {
			want = label(3)
		}
		for _, damaged := range [][]byte{whole[:at], changed, append(whole[:at:at], make([]byte, 200)...)} {
			got := ports.PackedLabels{}
			if decode(damaged, got); !reflect.DeepEqual(got, want) {
				t.Fatalf("damage at byte %d gives %v", at, got)
			}
		}
	}
}

func TestAllThatAffectsLabelsKeepsThemApart(t *testing.T) {
	cache, _ := newCache(t)
	weights := filepath.Join(t.TempDir(), "weights")
	for name, change := range map[string]func(*ports.LabelSource){
		"threads":   func(s *ports.LabelSource) { s.Device.Threads = 7 },
		"name":      func(s *ports.LabelSource) { s.Teacher.Name = "b" },
		"version":   func(s *ports.LabelSource) { s.Teacher.Version = "2" },
		"build":     func(s *ports.LabelSource) { s.Teacher.Build = "2" },
		"option":    func(s *ports.LabelSource) { s.Options["floor"] = 0.2 },
		"size":      func(s *ports.LabelSource) { s.Size = 2 },
		"data":      func(s *ports.LabelSource) { s.Data = "b" },
		"kernels":   func(s *ports.LabelSource) { s.Device.Kernels = "b" },
		"precision": func(s *ports.LabelSource) { s.Device.Precision = ports.TF32 },
		"file":      func(*ports.LabelSource) { write(t, weights, "new") },
	} {
		write(t, weights, "old")
		source := ports.LabelSource{Teacher: ports.Manifest{Name: "a", Computes: true}, Options: ports.Options{"weights": weights, "floor": 0.1}}
		cache.Open(source).Add(label(1))
		change(&source)
		if stored := cache.Open(source).Label(ports.LabelKey{1}); (stored != nil) != (name == "threads") {
			t.Errorf("after a change of %s the label is %v", name, stored)
		}
	}
}

func TestOnlyLongUnusedLabelsAreRemoved(t *testing.T) {
	cache, _ := newCache(t)
	ages := []time.Duration{lifetime + time.Hour, lifetime - time.Hour, lifetime + time.Hour}
	var folders []string
	for size := range ages {
		folders = append(folders, rig.Must(prepare(ports.LabelSource{Size: size}))(t))
	}
	for i, folder := range folders {
		_ = os.Chtimes(folder, time.Time{}, time.Now().Add(-ages[i]))
	}
	cache.Open(ports.LabelSource{Size: 0})
	for i, folder := range folders {
		if _, err := os.Stat(folder); (err != nil) != (i == 2) {
			t.Errorf("folder %d: %v", i, err)
		}
	}
}

func TestACacheThatCannotBeWrittenWarnsOnce(t *testing.T) {
	cache, logs := newCache(t)
	users := rig.Must(os.UserCacheDir())(t)
	_ = os.MkdirAll(users, 0o777)
	write(t, filepath.Join(users, "percept"), "a file in the way")
	store := cache.Open(ports.LabelSource{})
	store.Add(label(1))
	if store.Add(label(2)); store.Label(ports.LabelKey{1}) == nil || logs.Len() != 1 {
		t.Errorf("the label is lost, or the log has %v", logs.All())
	}
}
