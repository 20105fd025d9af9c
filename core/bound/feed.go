package bound

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// A feeder is a small program that prepares one input of another, in place on the device. Being
// apart, it lets pictures of every form share the model's one compiled program.
type feederKey struct {
	// input names what it writes.
	input string
	// shape is that of the raw pictures, [N, H, W, C].
	shape   [4]int
	flipped bool
}

// The inputs of feeders.
const (
	rawLevels = "levels"
	rawFlips  = "flips"
)

// FeedPictures prepares packed pictures on the device, as the image of the runs that follow. Flips
// is nil, or has a 1 for each picture to mirror and a 0 for the others.
func (p *Program) FeedPictures(ctx context.Context, pictures *picture.Stack, flips []uint8) error {
	return p.feed(ctx, ports.InputImage, pictures, flips, p.Input)
}

// FeedEdges is FeedPictures for a teacher's labels, which become ports.TargetEdges.
func (p *Program) FeedEdges(ctx context.Context, labels *picture.Stack, flips []uint8) error {
	return p.feed(ctx, ports.TargetEdges, labels, flips, picture.Preparation{Size: p.Input.Size, Channels: 1, Mean: zero, Deviation: one})
}

var zero, one = []float64{0}, []float64{1}

func (p *Program) feed(ctx context.Context, input string, stack *picture.Stack, flips []uint8, preparation picture.Preparation) error {
	key := feederKey{input: input, shape: [4]int{stack.Len(), stack.Height, stack.Width, stack.Channels}, flipped: flips != nil}
	feeder, err := p.Feeder(ctx, key, input, func(g *graph.Graph) *graph.Node {
		var flags *graph.Node
		if key.flipped {
			flags = g.Input(rawFlips, key.shape[0])
		}
		return preparation.Apply(g.Input(rawLevels, key.shape[0], stack.Height, stack.Width, stack.Channels), flags)
	})
	if err != nil {
		return err
	}
	return p.RunFeeder(ctx, feeder, input, map[string][]uint8{rawLevels: stack.Pixels, rawFlips: flips})
}

// Feeder compiles what build returns as the values of an input, the first time that its key is met.
func (p *Program) Feeder(ctx context.Context, key any, input string, build func(*graph.Graph) *graph.Node) (*Program, error) {
	if feeder := p.feeders[key]; feeder != nil {
		return feeder, nil
	}
	program := graph.Program{Outputs: map[string]*graph.Node{}}
	if err := graph.Try(func() { program.Outputs[input] = build(graph.New()) }); err != nil {
		return nil, err
	}
	feeder, err := newProgram(ctx, p.compute, program)
	if err != nil {
		return nil, err
	}
	p.feeders[key] = feeder
	p.ownBytes += feeder.ownBytes
	return feeder, nil
}

// RunFeeder uploads the bytes that are not nil. The feeder's other inputs keep their values.
func (p *Program) RunFeeder(ctx context.Context, feeder *Program, input string, raw map[string][]uint8) error {
	if p.bindings.Inputs[input] == 0 { // what was asked of the model does not depend on it
		return nil
	}
	for name, tensor := range feeder.bindings.Inputs {
		if raw[name] == nil {
			continue
		}
		if err := p.compute.UploadBytes(tensor, raw[name]); err != nil {
			return fmt.Errorf("the %s of input %q: %w", name, input, err)
		}
	}
	err := feeder.executable.Run(ctx, ports.Bindings{Inputs: feeder.bindings.Inputs, Outputs: p.bindings.Inputs})
	p.fed[input] = err == nil
	return err
}
