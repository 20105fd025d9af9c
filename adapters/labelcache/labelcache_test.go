package labelcache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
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
			_, store := cache.Open(ports.LabelSource{})
			for i := range byte(30) {
				store(label(20*run + i))
			}
		})
	}
	runs.Wait()
	stored, _ := cache.Open(ports.LabelSource{})
	for key, packed := range stored {
		if !bytes.Equal(packed, label(key[0])[key]) {
			t.Errorf("label %d is %v", key[0], packed)
		}
	}
	if len(stored) != 90 || logs.Len() > 0 {
		t.Errorf("%d labels, with the log %v", len(stored), logs.All())
	}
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
		_, store := cache.Open(source)
		store(label(1))
		change(&source)
		if stored, _ := cache.Open(source); (len(stored) > 0) != (name == "threads") {
			t.Errorf("after a change of %s there are %d labels", name, len(stored))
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
	stored, store := cache.Open(ports.LabelSource{})
	if store(label(1)); stored == nil || logs.Len() != 1 {
		t.Errorf("got %v, with the log %v", stored, logs.All())
	}
}
