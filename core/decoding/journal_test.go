package decoding

import (
	"reflect"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/ports"
)

func TestOnlyALongLayersBlocksAreKept(t *testing.T) {
	want := Block{
		Decoders:  []ports.LinearUnits{{Voxels: []int32{3}, Weights: []float32{0.1}, Biases: []float64{0.2}}, {Weights: []float32{1, 2}, Biases: []float64{3}}},
		Predicted: [][]float32{{4, 5}},
	}
	for saveEvery, wantedFits := range map[time.Duration]int{time.Nanosecond: 1, time.Hour: 2} {
		parts, fits := partfiles.New(t.TempDir(), saveEvery), 0
		for range 2 {
			got, err := (&Journal{Parts: parts}).Block(1024, func() (Block, error) {
				// A coarse clock must move too.
				time.Sleep(20 * time.Millisecond)
				fits++
				return want, nil
			})
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%+v, %v", got, err)
			}
		}
		if fits != wantedFits {
			t.Errorf("with a save every %v, two tries took %d fits", saveEvery, fits)
		}
	}
}
