package partfiles

import (
	"errors"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestEveryKeyIsItsOwnAndStaysInTheFolder(t *testing.T) {
	above := t.TempDir()
	parts := New(above+"/parts", 0)
	keys := []string{"V1", "v1", "v1/a", "v1/a/b", "v1?", "../../x", "", "/", string(make([]byte, 5000))}
	for i, key := range keys {
		if err := resume.Store(parts, key, i); err != nil {
			t.Fatal(err)
		}
	}
	if err := parts.Forget("v1"); err != nil {
		t.Fatal(err)
	}
	for i, key := range keys {
		got := rig.Must(resume.Part(parts, key, func() (int, error) { return -1, nil }))(t)
		if forgotten := i >= 1 && i <= 3; forgotten != (got == -1) || !forgotten && got != i {
			t.Errorf("%.20q gives %d", key, got)
		}
	}
	if entries := rig.Must(os.ReadDir(above))(t); len(entries) != 1 {
		t.Error(entries)
	}
}

func TestAFailedSaveLeavesTheLastAndAnyDamageIsRefused(t *testing.T) {
	parts, failure := New(t.TempDir(), 0), errors.New("full")
	_ = resume.Store(parts, "a", "first")
	if err := parts.Store("a", func(out io.Writer) error { _, _ = out.Write(make([]byte, 2*bufferSize)); return failure }); !errors.Is(err, failure) {
		t.Error(err)
	}
	var got string
	if found := rig.Must(resume.Load(parts, "a", &got))(t); !found || got != "first" || len(rig.Must(os.ReadDir(parts.path))(t)) != 1 {
		t.Fatal(got)
	}
	path := parts.place("a") + extension
	whole := rig.Must(os.ReadFile(path))(t)
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			_ = os.WriteFile(path, damaged, 0o600)
			if _, err := resume.Load(parts, "a", &got); !ports.IsBadInput(err) {
				t.Errorf("%q gives %v", damaged, err)
			}
		}
	}
}

func TestArraysComeBackBitForBit(t *testing.T) {
	large := make([]float32, 20<<16+3)
	for i := range large {
		large[i] = float32(i)
	}
	want := map[string]ports.Array{"large": {Shape: []int{len(large)}, Values: large}, "odd": {Shape: []int{1, 2}, Values: []float32{float32(math.Inf(-1)), 1e-45}}}
	parts, got := New(t.TempDir(), 0), map[string]ports.Array{}
	_ = parts.Store("a", func(out io.Writer) error {
		return resume.WriteArrays(out, []string{"odd", "large"}, func(name string) (ports.Array, error) { return want[name], nil })
	})
	rig.Must(parts.Load("a", func(in io.Reader) error {
		return resume.ReadArrays(in, func(name string, array ports.Array) error { got[name] = array; return nil })
	}))(t)
	if !reflect.DeepEqual(got, want) {
		t.Error("the arrays differ")
	}
}

func TestSlowSavesAreRarerUnlessAnIntervalIsGiven(t *testing.T) {
	for _, c := range []struct{ every, cost, want time.Duration }{{0, time.Millisecond, time.Minute}, {0, 12 * time.Second, 10 * time.Minute}, {time.Second, time.Hour, time.Second}} {
		parts, clock := New(t.TempDir(), c.every), time.Now()
		parts.now = func() time.Time { return clock }
		_ = parts.Store("a", func(io.Writer) error { clock = clock.Add(c.cost); return nil })
		clock = clock.Add(c.want - 1)
		early := parts.Due()
		if clock = clock.Add(1); early || !parts.Due() {
			t.Errorf("%+v", c)
		}
	}
}
