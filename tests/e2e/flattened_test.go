package e2e

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const fromArrays = `
kind: reconstruction
training: {brain: brain.npy, features: features.npy}
test: {brain: test-brain.npy, features: test-features.npy}
network: {weights: random, backbone: {name: vgg11, options: {size: 32, width: 8}}}
layers: [features.0]
generators: {icnn: {options: {iterations: 3}}}
`

func TestFlattenedFeaturesAreRescaledByChannel(t *testing.T) {
	d := newDesk(t)
	d.write("study.yaml", []byte(fromArrays))
	var pictures []string
	for out, shape := range map[string][]int{"shaped": {8, 32, 32}, "flat": {8 * 32 * 32}} {
		random := rand.New(rand.NewPCG(1, 2))
		write := func(name string, shape ...int) {
			array := ports.Array{Shape: shape, Values: make([]float32, graph.Shape(shape).Size())}
			for i := range array.Values {
				// The channels' means differ, so the deviation of all units is not that of a channel.
				array.Values[i] = float32(i/1024%8) + random.Float32()
			}
			d.writeArray(name, array)
		}
		for _, part := range []string{"", "test-"} {
			write(part+"brain.npy", 6, 3)
			write(part+"features.npy", append([]int{6}, shape...)...)
		}
		d.run("run study.yaml --out " + out)
		files := rig.Must(filepath.Glob(d.path(out + "/reconstructions/icnn/decoded/*/*/*.png")))(t)
		pictures = append(pictures, d.read(rig.Must(filepath.Rel(d.folder, files[0]))(t)))
	}
	if pictures[0] != pictures[1] {
		t.Error("flattening the features changes their picture")
	}
}
