package tuning

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const side = 128

// wired is an observer whose units are known. Each of "dark" finds a dark line through the middle, and
// each of "contour" also a difference across it. "red" has one for redness everywhere, and one for the opposite.
type wired struct{ grey bool }

func (wired) Classes() []string { return nil }
func (wired) Size() int         { return side }

func (w wired) Observe(_ context.Context, pictures []picture.Picture, names ...string) (map[string]ports.Array, error) {
	arrays := map[string]ports.Array{}
	for _, name := range names {
		var values []float32
		for _, p := range pictures {
			if w.grey {
				p = p.Grey()
			}
			values = append(values, units(name, p)...)
		}
		arrays[name] = ports.Array{Shape: []int{len(pictures), len(values) / len(pictures)}, Values: values}
	}
	return arrays, nil
}

func units(layer string, p picture.Picture) (values []float32) {
	switch layer {
	case "dead":
		return []float32{0, 0}
	case "red":
		var red float32
		for pixel := range slices.Chunk(p.Pixels, p.Channels) {
			red += float32(pixel[0]) - float32(pixel[p.Channels-1])
		}
		return []float32{-red, red}
	}
	for degrees := 0.0; degrees < 180; degrees += illusion.OrientationStep {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		at := func(along, across float64) float64 {
			return float64(p.Pixels[(int(side/2-along*sin+across*cos)*side+int(side/2+along*cos+across*sin))*p.Channels])
		}
		sum := 0.0
		for along := -60.0; along <= 60; along += 0.25 {
			if sum -= at(along, 0.01) + at(along, -0.01); layer == "contour" {
				sum += 2 * math.Abs(at(along, 1.5)-at(along, -1.5))
			}
		}
		values = append(values, float32(sum))
	}
	return values
}

func TestFindsWhatUnitsAreBuiltToAnswer(t *testing.T) {
	options := DefaultOptions()
	options.Layers, options.Pairs = []string{"dark", "contour", "red", "dead", "dark"}, 12
	results := rig.Must(Analyse(t.Context(), wired{}, options, rig.Silent{}))(t)
	rig.Must(json.Marshal(results))(t)

	dark, contour := results.Orientation[0], results.Orientation[1]
	t.Logf("agreement on the illusion: %.2f and %.2f", dark.Illusion.Agreement.Mean, contour.Illusion.Agreement.Mean)
	if dark.Chosen != 12 || dark.Positive.Agreement.Mean != 1 || dark.Illusion.Agreement.Mean > 0.25 || contour.Illusion.Agreement.Mean < 0.6 {
		t.Errorf("%+v\n%+v", dark, contour)
	}
	if curve := contour.Illusion.Activations; curve[0].Mean <= curve[6].Mean {
		t.Error("the curve does not peak at 0°:", curve)
	}
	if len(results.Orientation) != 4 || results.Orientation[3].Illusion != nil {
		t.Errorf("%+v", results.Orientation)
	}
	for _, c := range results.Colour {
		// An illusion and its control have the same red.
		if c.Layer == "red" && (c.Chosen != 1 || c.Illusion.Mean <= 0 || math.Abs(c.Illusion.Mean/c.Control.Mean-1) > 0.01 || c.Positive.Mean <= c.Illusion.Mean) ||
			c.Layer == "dead" && c.Illusion != nil || len(results.Colour) != 20 {
			t.Errorf("%+v", c)
		}
	}

	options.Pairs = 1
	if grey := rig.Must(Analyse(t.Context(), wired{grey: true}, options, rig.Silent{}))(t); len(grey.Colour) > 0 || len(grey.Warnings) != 1 {
		t.Errorf("a network that sees no colour gives %+v", grey.Colour)
	}
}

func TestCentralUnits(t *testing.T) {
	counted := make([]float32, 50)
	for i := range counted {
		counted[i] = float32(i)
	}
	for _, c := range []struct {
		shape       []int
		count, side int
		want        []float64
	}{
		{[]int{5, 5, 2}, 50, 1, []float64{24, 25}},
		{[]int{5, 5, 1}, 25, 3, []float64{6, 7, 8, 11, 12, 13, 16, 17, 18}},
		{[]int{2, 2, 1}, 4, 9, []float64{0, 1, 2, 3}},
		{[]int{10, 2}, 20, 1, []float64{10, 11}},
		{[]int{3}, 3, 1, []float64{0, 1, 2}},
	} {
		if got := central(counted[:c.count], c.shape, c.side); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.shape, got, c.want)
		}
	}
}
