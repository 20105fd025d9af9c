package decoding

import (
	"bytes"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzJournal demands that a saved block which is accepted is written again as it was read.
func FuzzJournal(f *testing.F) {
	written := func(b Block) []byte {
		var stored bytes.Buffer
		_ = b.write(&stored)
		return stored.Bytes()
	}
	f.Add(written(Block{Decoders: []ports.LinearUnits{{Voxels: []int32{1}, Weights: []float32{2}, Biases: []float64{3}}}, Predicted: [][]float32{{4, 5}}}))
	f.Fuzz(func(t *testing.T, stored []byte) {
		fuzzing.Frugal(t, 64)
		var block, again Block
		if fuzzing.Refused(t, block.read(bytes.NewReader(stored)), "") {
			return
		}
		if err := again.read(bytes.NewReader(written(block))); err != nil || !bytes.Equal(written(again), written(block)) {
			t.Fatalf("%v reads back as %v: %v", block, again, err)
		}
	})
}
