package tensorboard

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/percept-vision/percept/tests/rig"
)

func TestARecordIsTensorBoardsOwn(t *testing.T) {
	// From tensorboard's RecordWriter, given Event(wall_time=1.5, step=300, summary=Summary(value=[
	// Summary.Value(tag="loss", simple_value=0.25), Summary.Value(tag="rate", simple_value=2)])).
	const want = "2800000000000000ff70164a09000000000000f83f10ac022a1a0a0b0a046c6f7373150000803e0a0b0a047261746515000000403e7b0abf"
	if got := hex.EncodeToString(frame(scalarEvent(time.UnixMilli(1500), 300, map[string]float64{"rate": 2, "loss": 0.25}))); got != want {
		t.Error(got)
	}
}

func TestNoStepIsDoubledWhereverTheFileWasCut(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "train", eventsFile)
	add := func(steps ...int) []byte {
		f := New(folder)
		defer f.Close()
		for _, step := range steps {
			if err := f.AddScalars("train", step, map[string]float64{"loss": 1}); err != nil {
				t.Fatal(err)
			}
		}
		return rig.Must(os.ReadFile(path))(t)
	}
	saved := len(add(10, 200))
	whole := add(300, 400)
	for cut := saved; cut <= len(whole); cut++ {
		_ = os.WriteFile(path, whole[:cut], 0o600)
		var steps []uint64
		for rest := add(300, 400, 500); len(rest) > 0; rest = rest[frameHead+int(rest[0])+frameTail:] {
			step, _ := protowire.ConsumeVarint(rest[frameHead+stepAt:])
			steps = append(steps, step)
		}
		if !slices.Equal(steps, []uint64{0, 10, 200, 300, 400, 500}) {
			t.Fatal(cut, steps)
		}
	}
}
