package icnn

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/plugins/generators/gan"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// space is what the search moves in. Its points are rows, which decay towards 0 or a warm start.
type space struct {
	variables *generator.Variables
	units     int
	rate      float64
	// warm is the layer whose features are where the search starts, or -1. Origin makes a point of them.
	warm   int
	origin func(features *sdk.Node) *sdk.Node
	// noise is how far from 0 a unit may start.
	noise  float64
	decay  func(done float64) float64
	bounds func(g *graph.Graph) (lowest, highest *sdk.Node)
	draw   func(points *sdk.Node) (levels *sdk.Node)
	// costly means that the result is the last picture that was scored, and is not drawn after the last step.
	costly, published bool
}

// The published rate suits levels and the published prior. A trained prior's code has a deviation of 1
// and is read by a smaller network, which that rate throws far from all that it has seen.
const publishedRate, trainedRate = 2, 0.05

// pixelSpace has the differences from the backbone's mean colour.
func pixelSpace(_ context.Context, job *sdk.GeneratorJob, o options, input sdk.Preparation) (space, error) {
	if o.Bounds != "" {
		return space{}, ports.BadInput("option bounds is for a prior, and there is none")
	}
	centre := make([]float64, input.Channels)
	for channel, mean := range input.Mean {
		centre[channel] = 255 * min(max(mean, 0), 1)
	}
	variables, err := generator.NewVariables(job)
	return space{
		variables: variables, units: input.Size * input.Size * input.Channels, rate: cmp.Or(o.Rate, publishedRate), warm: -1, noise: o.Noise,
		decay: func(done float64) float64 { return o.PixelDecay * (1 - done) },
		bounds: func(g *graph.Graph) (lowest, highest *sdk.Node) {
			lowest = g.Constant(centre, 1, input.Channels).Scale(-1).Broadcast(input.Size*input.Size, input.Channels).Reshape(1, -1)
			return lowest, lowest.Shift(255)
		},
		draw: func(points *sdk.Node) *sdk.Node {
			return points.Reshape(-1, input.Size, input.Size, input.Channels).Add(points.Graph().Constant(centre, input.Channels))
		},
	}, err
}

// priorSpace has the codes of a gan.
func priorSpace(ctx context.Context, job *sdk.GeneratorJob, o options, input sdk.Preparation) (s space, err error) {
	prior, err := gan.Prior(job)
	if err != nil {
		return s, err
	}
	s = space{units: prior.Units, warm: -1, decay: func(float64) float64 { return o.PriorDecay }, costly: true, published: prior.Published}
	switch {
	case prior.Published:
		upper, err := readBounds(string(o.Bounds), prior.Units)
		if err != nil {
			return s, err
		}
		s.rate = cmp.Or(o.Rate, publishedRate)
		s.bounds = func(g *graph.Graph) (lowest, highest *sdk.Node) { return g.Scalar(0), g.Constant(upper, len(upper)) }
		s.draw = func(points *sdk.Node) *sdk.Node {
			return generator.Crop(prior.Draw(points), min(input.Size, prior.Size))
		}
	case o.Bounds != "":
		return s, ports.BadInput("option bounds is for a published prior: a trained one has its own")
	default:
		s.rate, s.bounds, s.origin = cmp.Or(o.Rate, trainedRate), prior.Bounds, prior.Code
		s.draw = func(points *sdk.Node) *sdk.Node { return prior.Draw(points).Clamp(0, 255) }
		s.warm = slices.IndexFunc(job.Layers, func(layer ports.FeatureLayer) bool {
			return o.Warm && layer.Name == job.Weights.Layer && layer.Units() == prior.Units
		})
	}
	s.variables, err = prior.Load(ctx, job)
	return s, err
}

// readBounds gives one bound for all units if there is no file.
func readBounds(path string, units int) ([]float64, error) {
	if path == "" {
		return []float64{math.MaxFloat32}, nil
	}
	const mostBytes = 64 << 20
	if info, err := os.Stat(path); err == nil && info.Size() > mostBytes {
		return nil, ports.BadInput("option bounds: %q is larger than the limit of %d MiB", path, mostBytes>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, ports.BadInput("option bounds: %w", err)
	}
	words := strings.Fields(strings.NewReplacer("\ufeff", "", ",", " ", ";", " ").Replace(string(text)))
	bounds := make([]float64, len(words))
	for i, word := range words {
		if bounds[i], err = strconv.ParseFloat(word, 32); err != nil || !(bounds[i] >= 0) {
			return nil, ports.BadInput("%q: bound %d is %.40q, and must be a number that is not below 0", path, i+1, word)
		}
	}
	if len(bounds) != units {
		return nil, ports.BadInput("%q has %d bounds, but the prior has %d units", path, len(bounds), units)
	}
	return bounds, nil
}
