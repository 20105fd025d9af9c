package diffusion

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/plugins/generators/diffusion/unet"
	"github.com/percept-vision/percept/ports"
)

// The names of the programs' tensors. Each has a row for each picture.
const (
	// Features become the Condition.
	Features  = "features"
	Condition = "condition"
	// Waves and Factors describe a moment of the chain.
	Waves   = "waves"
	Factors = "factors"
	// Gaussian is standard noise, and Clean a training picture from -1 to 1.
	Gaussian = "gaussian"
	Clean    = "clean"
	// Mean and Deviation are variables: the distribution of the next, less noisy picture.
	Mean      = "chain/mean"
	Deviation = "chain/deviation"
)

// Design sizes the programs.
type Design struct {
	unet.Shape
	// Units counts a picture's features.
	Units, Batch int
}

// Pixels is the shape of a batch.
func (d Design) Pixels() graph.Shape { return graph.Shape{d.Batch, d.Size, d.Size, d.Channels} }

// ConditionProgram does what is the same in every step of sampling.
func (d Design) ConditionProgram() graph.Program {
	g := graph.New()
	return graph.Program{Outputs: map[string]*graph.Node{Condition: unet.New(g, d.Shape, 0).Condition(g.Input(Features, d.Batch, d.Units))}}
}

// StepProgram draws a picture from Mean and Deviation, and replaces them with those one link earlier.
func (d Design) StepProgram() graph.Program {
	g := graph.New()
	state := func(name string) *graph.Node { return g.Buffer(name, graph.Init{}, d.Pixels()...) }
	x := g.Input(Gaussian, d.Pixels()...).Mul(state(Deviation)).Add(state(Mean))
	predicted, spread := unet.New(g, d.Shape, 0).Predict(x, g.Input(Waves, d.Batch, d.Width), g.Input(Condition, d.Batch, d.EmbeddingLength()))
	mean, deviation := process.Step(x, predicted, spread, g.Input(Factors, d.Batch, process.StepFactors))
	return graph.Program{Updates: map[string]*graph.Node{Mean: mean, Deviation: deviation}}
}

// LossProgram gives what training lowers.
func (d Design) LossProgram(dropout float64) graph.Program {
	g := graph.New()
	net := unet.New(g, d.Shape, dropout)
	predict := func(x *graph.Node) (predicted, spread *graph.Node) {
		return net.Predict(x, g.Input(Waves, d.Batch, d.Width), net.Condition(g.Input(Features, d.Batch, d.Units)))
	}
	loss := process.Loss(g.Input(Clean, d.Pixels()...), g.Input(Gaussian, d.Pixels()...), g.Input(Factors, d.Batch, process.LossFactors), predict)
	return graph.Program{Outputs: map[string]*graph.Node{ports.OutputLoss: loss}}
}

// AddMoment appends one picture's rows of Waves and Factors.
func (d Design) AddMoment(inputs map[string][]float32, time int, factors []float64) {
	for name, row := range map[string][]float64{Waves: d.Waves(time), Factors: factors} {
		for _, value := range row {
			inputs[name] = append(inputs[name], float32(value))
		}
	}
}
