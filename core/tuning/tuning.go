// Package tuning asks whether a network's units that are tuned to a real line, or to real red, answer
// the illusory one alike, as in the Methods of Cheng et al. 2023.
package tuning

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Version is that of the JSON form of Results.
const Version = 1

// Options choose the units and the patterns.
type Options struct {
	Layers []string `json:"layers"`
	// Centre is the side of the square of places, in the middle of a layer, whose units are examined.
	Centre int `json:"centre"`
	// Top is the largest share of those units that is chosen.
	Top float64 `json:"top"`
	// Pairs counts the random pairs of phases for the concentric patterns.
	Pairs int    `json:"pairs"`
	Seed  uint64 `json:"seed"`
}

// DefaultOptions are the paper's, and name no layer.
func DefaultOptions() Options { return Options{Centre: 1, Top: 0.05, Pairs: 50} }

// Check reports values that are out of range.
func (o Options) Check() error {
	const mostPairs = 10_000
	switch {
	case len(o.Layers) == 0:
		return ports.BadInput("name at least one layer")
	case o.Centre < 1:
		return ports.BadInput("the centre must be at least 1 place wide, not %d", o.Centre)
	case !(o.Top > 0 && o.Top <= 1):
		return ports.BadInput("the top share of units must be above 0 and at most 1, not %g", o.Top)
	case o.Pairs < 1 || o.Pairs > mostPairs:
		return ports.BadInput("the pairs of phases must number from 1 to %d, not %d", mostPairs, o.Pairs)
	}
	return nil
}

// Results hold each layer's tuning.
type Results struct {
	Version int `json:"version"`
	Options
	Orientation []Orientation `json:"orientation"`
	// Colour has each layer's five configurations. It is empty for a network that sees no colour.
	Colour   []Colour `json:"colour"`
	Warnings []string `json:"warnings"`
}

// Analyse shows the patterns to an observer.
func Analyse(ctx context.Context, observer ports.Observer, options Options, progress ports.Progress) (results Results, err error) {
	if err := options.Check(); err != nil {
		return Results{}, err
	}
	options.Layers = lists.AppendNew(nil, options.Layers...)
	task := progress.Start("Tuning", options.Pairs*picturesPerPair+len(illusion.ColourIllusions())*picturesPerFigure)
	defer task.End()
	p := probe{observer, options, task}
	results = Results{Version: Version, Options: options, Colour: []Colour{}, Warnings: []string{}}
	if results.Orientation, err = p.orientation(ctx); err != nil {
		return Results{}, err
	}
	switch blind, err := p.colourBlind(ctx); {
	case err != nil:
		return Results{}, err
	case blind:
		results.Warnings = append(results.Warnings, "These units answer a red picture exactly as they answer its grey copy, so their colour tuning is left out.")
		return results, nil
	}
	results.Colour, err = p.colour(ctx)
	return results, err
}

type probe struct {
	observer ports.Observer
	Options
	task ports.Task
}

// responses holds a layer's central units for each picture.
type responses [][]float64

// respond shows a few pictures at a time, since an observer returns whole layers.
func (p probe) respond(ctx context.Context, pictures []picture.Picture) ([]responses, error) {
	const batch = 8
	layers := make([]responses, len(p.Layers))
	for some := range slices.Chunk(pictures, batch) {
		arrays, err := p.observer.Observe(ctx, some, p.Layers...)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for l, name := range p.Layers {
			for i := range some {
				units := central(arrays[name].Row(i), arrays[name].Shape[1:], p.Centre)
				if slices.ContainsFunc(units, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }) {
					return nil, ports.BadInput("the layer %q has values that are not finite: check the weights", name)
				}
				layers[l] = append(layers[l], units)
			}
		}
	}
	return layers, nil
}

// central takes the middle places of an image, [H, W, C], or of a square of tokens, [T, C], which may
// follow a class token. Of any other layer it takes all units.
func central(values []float32, shape []int, side int) (units []float64) {
	height, width, channels := 1, 1, len(values)
	switch len(shape) {
	case 3:
		height, width, channels = shape[0], shape[1], shape[2]
	case 2:
		if root := int(math.Sqrt(float64(shape[0]))); shape[0]-root*root <= 1 {
			height, width, channels = root, root, shape[1]
			values = values[len(values)-root*root*channels:]
		}
	}
	rows, columns := min(side, height), min(side, width)
	for row := range rows {
		first := (height/2-rows/2+row)*width + width/2 - columns/2
		for _, value := range values[first*channels:][:columns*channels] {
			units = append(units, float64(value))
		}
	}
	return units
}

// candidate is a selective unit.
type candidate struct {
	unit     int
	strength float64
}

// strongest keeps as many candidates as make up the top share of a layer's central units.
func (p probe) strongest(candidates []candidate, units int) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.strength, a.strength) })
	return candidates[:min(max(int(math.Round(p.Top*float64(units))), 1), len(candidates))]
}
