package simulate_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/simulate"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestASceneFollowsFromItsSeedSetAndNumber(t *testing.T) {
	scene := func(set string, count int, seed uint64) []byte {
		return rig.Must(simulate.Leaves(set, count, 32, seed).Read(1))(t).Pixels
	}
	own := scene("a", 2, 1)
	if !bytes.Equal(own, scene("a", 9, 1)) || bytes.Equal(own, scene("b", 2, 1)) || bytes.Equal(own, scene("a", 2, 2)) {
		t.Error("a scene depends on something else")
	}
}

const side, voxels = 16, 3 * 16 * 16

// scan gives all the values of one file of a subject whose voxels are single pixels.
func scan(t *testing.T, sees string, noise float64, location string) (rows [][]float64) {
	c := simulate.Defaults()
	c.Areas, c.Stimuli = []simulate.Area{{Name: simulate.Pixels}}, []string{"fillingin004", "fillingin005", "fillingin006"}
	c.Sees, c.Noise, c.Size, c.Voxels, c.Field, c.Training, c.Repeats = sees, noise, side, voxels, 0, 60, 2
	scanner := rig.Must(c.Scan(t.Context(), nil, 1, nil, rig.Silent{}))(t)
	brain := rig.Must(scanner.OpenBrain(t.Context(), "simulated/"+location))(t)
	if labels := rig.Must(brain.Labels(ports.StimulusKey))(t); len(labels) != brain.Samples() {
		t.Fatalf("%d labels for %d samples", len(labels), brain.Samples())
	}
	values := make([]float64, brain.Samples()*voxels)
	if err := brain.Read(t.Context(), lists.Sequence(brain.Samples()), rig.Must(brain.Select(simulate.Pixels))(t), values); err != nil {
		t.Fatal(err)
	}
	return slices.Collect(slices.Chunk(values, voxels))
}

const faint = 1e-9

func TestOnlyThePositiveSubjectSeesTheRealSurfaceInTheIllusion(t *testing.T) {
	alike := func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-3 })
	}
	plain, positive := scan(t, "stimulus", faint, "test/s"), scan(t, simulate.SeesPositive, faint, "test/s")
	if alike(plain[0], plain[2]) || !alike(positive[0], plain[2]) || !alike(positive[1], plain[1]) {
		t.Error("the illusion, its control and its real surface are mixed up")
	}
}

func TestNoiseHasItsStatedSizeAndIsEachSubjectsOwn(t *testing.T) {
	clean, variance := scan(t, "stimulus", faint, "training/a"), 0.0
	for v := range voxels {
		var column []float64
		for _, row := range clean {
			column = append(column, row[v])
		}
		variance += stat.Variance(column, nil) / voxels
	}
	noiseOf := func(subject string) []float64 {
		noise := slices.Concat(scan(t, "stimulus", 0.5, "training/"+subject)...)
		for i := range noise {
			noise[i] -= clean[i/voxels][i%voxels]
		}
		return noise
	}
	a, b := noiseOf("a"), noiseOf("b")
	if ratio := stat.StdDev(a, nil) / math.Sqrt(variance); math.Abs(ratio-0.5) > 0.01 {
		t.Errorf("the noise is %g of the signal", ratio)
	}
	for name, r := range map[string]float64{"subjects": stat.Correlation(a, b, nil), "trials": stat.Correlation(a[voxels:], a[:len(a)-voxels], nil)} {
		if math.Abs(r) > 0.02 {
			t.Errorf("the noise of two %s correlates by %g", name, r)
		}
	}
}
