package diffusion

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// sampler takes batches back along a chain. Their pictures stay on the device until the end.
type sampler struct {
	Design
	chain           []process.Moment
	ancestral       bool
	variables       *generator.Variables
	condition, step *generator.Program
}

func generate(ctx context.Context, job *sdk.GeneratorJob, o options) error {
	if err := o.checkTrained(job); err != nil {
		return err
	}
	const usualBatch = 16
	design, err := newDesign(job, o.Shape, generator.BatchSize(job, max(usualBatch, job.Compute.Device().Threads)))
	if err != nil {
		return err
	}
	condition, step := design.ConditionProgram(), design.StepProgram()
	s := sampler{Design: design, chain: process.Chain(o.SamplingSteps, process.Target(o.Predicts)), ancestral: o.Sampler == ancestral}
	// The loss reads all the weights, and nothing else.
	if s.variables, err = generator.NewVariables(job, design.LossProgram(0)); err != nil {
		return err
	}
	defer s.variables.Close()
	if err := generator.Load(ctx, job, s.variables, nil); err != nil {
		return err
	}
	if err := s.variables.Declare(step.Variables()); err != nil {
		return err
	}
	if s.condition, err = s.variables.Compile(ctx, condition, nil); err != nil {
		return err
	}
	defer s.condition.Close()
	if s.step, err = s.variables.Compile(ctx, step, nil); err != nil {
		return err
	}
	defer s.step.Close()
	s.step.Keep(Condition)
	return generator.Draw(ctx, job, s.Batch, len(s.chain), func(batch ports.Examples, advance func() error) ([]picture.Picture, error) {
		if err := s.walk(ctx, batch, advance); err != nil {
			return nil, err
		}
		return s.pictures()
	})
}

// checkTrained refuses the changes that no tensor's shape would betray, and that give nonsense.
func (o options) checkTrained(job *sdk.GeneratorJob) error {
	if job.Weights.Generator != job.Name {
		return nil
	}
	trained, err := sdk.ReadOptions(o, job.Weights.Options)
	if err == nil && (trained.Size != o.Size || trained.Predicts != o.Predicts) {
		return ports.BadInput("the weights were trained with size=%d and predicts=%s, which cannot be changed", trained.Size, trained.Predicts)
	}
	return err
}

// walk goes from pure noise to the start of the chain.
func (s sampler) walk(ctx context.Context, batch ports.Examples, advance func() error) error {
	fresh := ports.Array{Shape: s.Pixels(), Values: make([]float32, s.Pixels().Size())}
	if err := s.variables.Set(Mean, fresh.Values); err != nil {
		return err
	}
	if err := s.variables.Set(Deviation, slices.Repeat([]float32{1}, len(fresh.Values))); err != nil {
		return err
	}
	conditioned, err := s.condition.Run(ctx, map[string][]float32{Features: batch.Features[0].Values})
	if err != nil {
		return err
	}
	noises := make([]*rand.Rand, s.Batch)
	for row := range noises {
		noises[row] = rand.New(newNoise(batch.Seeds[row]))
	}
	inputs := map[string][]float32{Condition: conditioned[Condition].Values}
	for link, moment := range slices.Backward(s.chain) {
		factors := moment.DDIM()
		if s.ancestral {
			factors = moment.Ancestral()
		}
		clear(fresh.Values)
		for row, noise := range noises {
			if s.ancestral || link == len(s.chain)-1 {
				drawGaussian(fresh.Row(row), noise)
			}
			s.AddMoment(inputs, moment.Time, factors)
		}
		inputs[Gaussian] = fresh.Values
		if _, err := s.step.Run(ctx, inputs); err != nil {
			return err
		}
		if err := advance(); err != nil {
			return err
		}
		clear(inputs)
	}
	return nil
}

// pictures truncates the levels, as the published code does.
func (s sampler) pictures() ([]picture.Picture, error) {
	mean, err := s.variables.Get(Mean)
	if err != nil {
		return nil, err
	}
	if !mean.Finite() {
		return nil, ports.BadInput("sampling gave NaN or infinity: the features are far larger than those that the weights were trained on")
	}
	pictures := make([]picture.Picture, s.Batch)
	for row := range pictures {
		pictures[row] = picture.New(s.Size, s.Size, s.Channels)
		for i, value := range mean.Row(row) {
			pictures[row].Pixels[i] = uint8(min(max((value+1)*halfRange, 0), 255))
		}
	}
	return pictures, nil
}
