// Package descent has the optimisers, as additions to a graph. Training and plugins share it.
package descent

import (
	"maps"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// The optimisers.
const (
	SGD   = "sgd"
	AdamW = "adamw"
)

// Optimizer has the arithmetic of torch.optim.SGD or torch.optim.AdamW (arXiv:1711.05101).
type Optimizer struct {
	Name string `yaml:"name" validate:"oneof=sgd adamw"`
	// Rate is the learning rate before any schedule.
	Rate float64 `yaml:"rate" validate:"gt=0"`
	// Momentum is also AdamW's first beta.
	Momentum    float64 `yaml:"momentum" validate:"gte=0,lt=1"`
	WeightDecay float64 `yaml:"weight_decay" validate:"gte=0"`
	// Beta2 and Epsilon are AdamW's alone.
	Beta2   float64 `yaml:"beta2" validate:"gte=0,lt=1"`
	Epsilon float64 `yaml:"epsilon" validate:"gt=0"`
}

// Objective is a program whose loss has been differentiated.
type Objective struct {
	graph.Program
	// Parameters and Gradients have an entry for every parameter to change.
	Parameters, Gradients map[string]*graph.Node
}

// The inputs that change from step to step.
const (
	settingRate           = "optimizer/rate"
	settingStepSize       = "optimizer/step-size"
	settingRootCorrection = "optimizer/root-correction"
)

// Settings gives the values of the program's settings for a step, counted from 0.
func (o Optimizer) Settings(step int, rate float64) map[string]float64 {
	if o.Name == SGD {
		return map[string]float64{settingRate: rate}
	}
	taken := float64(step + 1)
	return map[string]float64{
		settingRate:           rate,
		settingStepSize:       rate / (1 - math.Pow(o.Momentum, taken)),
		settingRootCorrection: math.Sqrt(1 - math.Pow(o.Beta2, taken)),
	}
}

// Program returns one whole training step: the objective's program, with updates for the
// parameters and for the optimiser's own variables, which start at zero.
func (o Optimizer) Program(objective Objective) (graph.Program, error) {
	step := graph.Program{Outputs: maps.Clone(objective.Outputs), Updates: map[string]*graph.Node{}}
	maps.Copy(step.Updates, objective.Updates)
	err := graph.Try(func() {
		for _, name := range slices.Sorted(maps.Keys(objective.Parameters)) {
			parameter := objective.Parameters[name]
			// accumulate keeps decay × old + term in a variable of the parameter's shape.
			accumulate := func(what string, decay float64, term *graph.Node) *graph.Node {
				key := "optimizer/" + what + "/" + name
				step.Updates[key] = parameter.Graph().Buffer(key, graph.Init{}, parameter.Shape...).Scale(decay).Add(term)
				return step.Updates[key]
			}
			step.Updates[name] = o.update(parameter, objective.Gradients[name], accumulate)
		}
	})
	return step, err
}

func (o Optimizer) update(parameter, gradient *graph.Node, accumulate func(string, float64, *graph.Node) *graph.Node) *graph.Node {
	g := parameter.Graph()
	rate := g.Setting(settingRate)
	if o.Name == SGD {
		velocity := accumulate("momentum", o.Momentum, gradient.Add(parameter.Scale(o.WeightDecay)))
		return parameter.Sub(velocity.Mul(rate))
	}
	mean := accumulate("mean", o.Momentum, gradient.Scale(1-o.Momentum))
	square := accumulate("square", o.Beta2, gradient.Mul(gradient).Scale(1-o.Beta2))
	spread := square.Sqrt().Div(g.Setting(settingRootCorrection)).Shift(o.Epsilon)
	decayed := parameter.Mul(rate.Scale(o.WeightDecay).Complement())
	return decayed.Sub(mean.Div(spread).Mul(g.Setting(settingStepSize)))
}
