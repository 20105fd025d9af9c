package diffusion

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

const (
	// averaged starts the name of a parameter's moving average, and decay names its setting.
	averaged = "average/"
	decay    = averaged + "decay"
)

func train(ctx context.Context, job *sdk.GeneratorJob, o options) error {
	design, err := newDesign(job, o.Shape, o.Batch)
	if err != nil {
		return err
	}
	const fewPictures = 1e6
	if process.Target(o.Predicts) == process.Noise && float64(o.Steps)*float64(o.Batch) < fewPictures {
		if err := job.Warn(ctx, -1, "a network that predicts noise may hardly use the features after so short a training: try predicts=%s", process.Velocity); err != nil {
			return err
		}
	}
	scaling, err := newScaling(ctx, job)
	if err != nil {
		return err
	}
	loss := design.LossProgram(o.Dropout)
	parameters := loss.Variables()
	variables, err := generator.NewVariables(job, loss, graph.Program{Outputs: averages(parameters, graph.New())})
	if err != nil {
		return err
	}
	defer variables.Close()
	if err := variables.Initialise(job.Seed); err != nil {
		return err
	}
	trainer, err := generator.NewTrainer(ctx, job, variables, loss, generator.Adam{Beta1: 0.9, Beta2: 0.999, Extend: func(step graph.Program) {
		g := step.Outputs[ports.OutputLoss].Graph()
		for name, average := range averages(parameters, g) {
			step.Updates[averaged+name] = average.Mul(g.Setting(decay)).Add(step.Updates[name].Mul(g.Setting(decay).Complement()))
		}
	}})
	if err != nil {
		return err
	}
	defer trainer.Close()

	chain, source, recent := process.Chain(process.Times, process.Target(o.Predicts)), newNoise(job.Seed), 0.0
	noise, loop := rand.New(source), generator.Loop{Trainers: []*generator.Trainer{trainer}, State: []any{source, &recent}}
	err = loop.Fit(ctx, job, o.Training, generator.Form{Size: o.Size, Channels: o.Channels}, func(step int, batch ports.Examples) (string, error) {
		// Until the cap is reached, the average covers about the last tenth of the steps.
		kept := min(o.Average, float64(step)/float64(step+10))
		inputs := map[string][]float32{
			Clean: generator.Levels(batch.Pictures), Features: scaling.apply(batch.Features[0].Values),
			Gaussian: make([]float32, design.Pixels().Size()), decay: {float32(kept)},
		}
		for i, level := range inputs[Clean] {
			inputs[Clean][i] = level/halfRange - 1
		}
		drawGaussian(inputs[Gaussian], noise)
		for range o.Batch {
			moment := chain[noise.IntN(len(chain))]
			design.AddMoment(inputs, moment.Time, moment.Loss())
		}
		outputs, err := trainer.Step(ctx, inputs, o.Rate)
		if err != nil {
			return "", err
		}
		recent = kept*recent + (1-kept)*float64(outputs[ports.OutputLoss].Values[0])
		return fmt.Sprintf("loss %.4f", recent), nil
	})
	if err == nil {
		err = scaling.fold(variables, averaged)
	}
	if err != nil {
		return err
	}
	return generator.Save(ctx, job, variables, func(name string) string {
		if parameter, ok := strings.CutPrefix(name, averaged); ok {
			return parameter
		}
		return ""
	})
}

// averages declares the moving average of each parameter in g.
func averages(parameters map[string]*graph.Node, g *graph.Graph) map[string]*graph.Node {
	declared := map[string]*graph.Node{}
	for name, parameter := range parameters {
		declared[name] = g.Buffer(averaged+name, graph.Init{}, parameter.Shape...)
	}
	return declared
}
