package icnn

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// The step's inputs, variables and outputs. All but the two settings have a row for each picture.
const (
	inputStart                = "start"
	settingRate, settingKeeps = "rate", "keeps"
	// A point is its start plus how far it has moved. Reading an input lets the compiler keep the pictures apart.
	variableMoved, variableVelocity         = "search/moved", "search/velocity"
	outputLosses, outputSlope, outputLevels = "losses", "slope", "levels"
)

func inputTarget(layer int) string { return fmt.Sprint("target/", layer) }
func inputWeight(layer int) string { return fmt.Sprint("weight/", layer) }

// compile makes one step of the search, which is that of bdpy's reconstruct:
//
//	loss = Σ weight × |features(picture(x)) - target|²
//	v = momentum × v + gradient / mean|gradient|
//	x = clip((x - rate × v) × (1 - decay))
func (s *search) compile(ctx context.Context, backbone generator.Backbone, batch int) (*generator.Program, error) {
	start := func(g *graph.Graph) *sdk.Node {
		if s.space.warm >= 0 {
			return s.space.origin(g.Input(inputTarget(s.space.warm), batch, s.space.units))
		}
		return g.Input(inputStart, batch, s.space.units)
	}
	point := func(g *graph.Graph) *sdk.Node {
		return start(g).Add(g.Buffer(variableMoved, graph.Init{}, batch, s.space.units))
	}
	g := graph.New()
	levels := s.space.draw(point(g))
	features, losses := backbone.See(levels), g.Scalar(0)
	for i, layer := range s.job.Layers {
		seen, channels := features[layer.Name], 1
		if i != s.space.warm {
			seen, channels = withChannelsLast(seen)
		}
		s.channels = append(s.channels, channels)
		difference := seen.Sub(g.Input(inputTarget(i), batch, layer.Units()))
		losses = losses.Add(difference.Mul(difference).Sum(1).Mul(g.Input(inputWeight(i), batch, 1)))
	}
	scored := map[string]*sdk.Node{ports.OutputLoss: losses.Sum(0, 1).Reshape(1), outputLosses: losses, outputLevels: levels}
	derived, err := s.job.Host.Differentiate(ctx, graph.Program{Outputs: scored}, []string{variableMoved})
	if err != nil {
		return nil, err
	}

	gradient := derived.Outputs[ports.OutputGradient(variableMoved)]
	g = gradient.Graph()
	slope := gradient.Abs().Mean(1)
	velocity := g.Buffer(variableVelocity, graph.Init{}, gradient.Shape...).Scale(s.options.Momentum).Add(gradient.Div(slope).Map(graph.Mask, slope))
	lowest, highest := s.space.bounds(g)
	next := point(g).Sub(velocity.Mul(g.Setting(settingRate))).Mul(g.Setting(settingKeeps))
	if s.space.warm >= 0 {
		next = next.Add(start(g).Mul(g.Setting(settingKeeps).Complement()))
	}
	next = next.Map(graph.Maximum, lowest).Map(graph.Minimum, highest)
	step := graph.Program{
		Outputs: map[string]*sdk.Node{outputLosses: derived.Outputs[outputLosses], outputSlope: slope, outputLevels: derived.Outputs[outputLevels]},
		Updates: map[string]*sdk.Node{variableVelocity: velocity, variableMoved: next.Sub(start(g))},
	}
	if !s.space.costly {
		step.Outputs[outputLevels] = s.space.draw(next)
	}
	if err := s.space.variables.Declare(step.Variables()); err != nil {
		return nil, err
	}
	return s.space.variables.Compile(ctx, step, generator.State{})
}
