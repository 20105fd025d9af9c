package endstop_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const size = 224

func untrained(t *testing.T) *model.Model {
	compute, plugins := rig.Start(t)
	m := rig.Must(model.New(t.Context(), compute, plugins, model.Spec{Backbone: "endstop", Classes: []string{"a", "b"}}))(t)
	if err := m.Initialise(1); err != nil {
		t.Fatal(err)
	}
	return m
}

func contourMaps(t *testing.T, pictures ...picture.Picture) ports.Array {
	return rig.Must(model.NewObserver(untrained(t)).Observe(t.Context(), pictures, ports.OutputEdges))(t)[ports.OutputEdges]
}

type disc struct{ x, y, radius float64 }

// beyond is a pixel's distance outside the disc.
func (d disc) beyond(at int) float64 {
	return math.Hypot(float64(at%size)-d.x, float64(at/size)-d.y) - d.radius
}

func figure(discs ...disc) stimuli.Figure {
	mask := picture.New(size, size, 1)
	for at := range mask.Pixels {
		if slices.ContainsFunc(discs, func(d disc) bool { return d.beyond(at) < 0 }) {
			mask.Pixels[at] = 255
		}
	}
	return stimuli.Figure{Mask: mask}
}

// ring averages a map over the pixels that lie so far outside the disc.
func (d disc) ring(contours []float32, from, to float64) float64 {
	var sum, count float64
	for at, value := range contours {
		if beyond := d.beyond(at); beyond >= from && beyond < to {
			sum, count = sum+float64(value), count+1
		}
	}
	return sum / count
}

func (d disc) checkOutlined(t *testing.T, name string, contours []float32) {
	t.Helper()
	if on, inside, outside := d.ring(contours, -2, 2), d.ring(contours, -d.radius, -14), d.ring(contours, 14, 20); !(on > 0.3 && max(inside, outside) < 0.1) {
		t.Errorf("%s: the map is %.2f on the outline, %.2f inside and %.2f outside", name, on, inside, outside)
	}
}

func randomGratings(count int) []stimuli.Grating {
	random, gratings := rand.New(rand.NewPCG(1, 2)), make([]stimuli.Grating, count)
	for i := range gratings {
		gratings[i] = stimuli.Grating{
			Interval: 5 + 11*random.Float64(), Direction: stimuli.Angle(float64(random.IntN(180))), Offset: 4 * random.Float64(),
			Look: stimuli.Look{Width: 1 + random.Float64(), Contrast: 0.15 + 0.85*random.Float64()},
		}
	}
	return gratings
}

func TestAUniformGratingCancelsAndItsLineEndsRemain(t *testing.T) {
	shape, gratings := disc{112, 112, 50}, randomGratings(16)
	var pictures []picture.Picture
	for _, grating := range gratings {
		pictures = append(pictures, grating.Draw(figure()), grating.Draw(figure(shape)))
	}
	maps := contourMaps(t, pictures...)
	for i, grating := range gratings {
		if left := shape.ring(maps.Row(2*i), -shape.radius, 50); !(left < 0.1) {
			t.Errorf("%s: with no figure, the map averages %.2f", grating.Name(), left)
		}
		shape.checkOutlined(t, grating.Name(), maps.Row(2*i+1))
	}
}

func TestARealEdgeIsDrawnAsAnIllusoryOneIs(t *testing.T) {
	shape := disc{100, 120, 60}
	shape.checkOutlined(t, "a plain disc", contourMaps(t, figure(shape).Mask).Row(0))
}

func TestOrientationAndContrastMayChangeOverTheImage(t *testing.T) {
	left, right := disc{52, 60, 26}, disc{172, 164, 26}
	both := stimuli.Grating{Interval: 8, Direction: stimuli.Angle(20)}.Draw(figure(left))
	other := stimuli.Grating{Interval: 6, Direction: stimuli.Angle(80), Look: stimuli.Look{Contrast: 0.7}}.Draw(figure(right))
	for at, level := range other.Pixels {
		if at%size+at/size >= size {
			both.Pixels[at] = level
		}
	}
	contours := contourMaps(t, both).Row(0)
	left.checkOutlined(t, "the left disc", contours)
	right.checkOutlined(t, "the right disc", contours)
}

func TestABlankPictureHasNoContoursAndCanBeTrainedOn(t *testing.T) {
	blank := picture.New(size, size, 1)
	if peak := slices.Max(contourMaps(t, blank).Row(0)); !(peak < 1e-3) {
		t.Errorf("the map reaches %v", peak)
	}
	const batch = 16
	m := untrained(t)
	program := rig.Must(m.Compile(t.Context(), rig.Must(m.Graph(t.Context(), batch, true))(t).Program, bound.State{}))(t)
	keys := make([]float32, 2*batch)
	graph.NoiseKeys(keys, 1, 1)
	outputs := rig.Must(program.Run(t.Context(), map[string][]float32{ports.InputImage: make([]float32, batch*size*size), graph.NoiseInput: keys}))(t)
	if !outputs[ports.OutputLogits].Finite() {
		t.Error("the logits are not finite")
	}
}
