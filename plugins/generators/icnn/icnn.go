// Package icnn searches for the picture whose features in several layers are nearest the given
// ones (Shen et al. 2019, doi:10.1371/journal.pcbi.1006633). It moves either the pixels or the
// code of a gan, which is then a prior.
package icnn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// Plugin is the generator.
var Plugin = sdk.Generator(
	sdk.Info{Name: "icnn", Version: "1.0.0", Summary: "Searches for the picture that has the features of several layers, with or without a gan as its prior"},
	options{Iterations: 200, Warm: true, Momentum: 0.9, PriorDecay: 0.01, PixelDecay: 0.2, Noise: 1, Balance: true, Finish: "auto"},
	generate, nil,
)

type options struct {
	Iterations int      `option:"iterations" min:"1" help:"steps of the search"`
	Rate       float64  `option:"rate" min:"0" help:"first learning rate, in levels or units of the code, which falls evenly to 0. 0 means 2, or 0.05 with a prior that was trained here"`
	Momentum   float64  `option:"momentum" min:"0" max:"0.999" help:"share of the velocity that a step keeps"`
	PriorDecay float64  `option:"prior_decay" min:"0" max:"1" help:"share of the prior's code that each step takes away"`
	Warm       bool     `option:"warm" help:"if a trained prior's own layer is among those given, start at its picture of those features, and decay towards that"`
	Bounds     sdk.Path `option:"bounds" help:"text file with the upper bound of each unit of a published prior, such as act_range/3x/fc7.txt"`
	PixelDecay float64  `option:"pixel_decay" min:"0" max:"1" help:"with no prior, share of the difference from the mean colour that the first step takes away; it falls evenly to 0"`
	Noise      float64  `option:"noise" min:"0" max:"255" help:"with no prior, the most levels by which a pixel starts away from the mean colour"`
	Balance    bool     `option:"balance" help:"weigh each layer by 1 over its features' squared length, and not all alike"`
	Finish     string   `option:"finish" help:"none keeps the levels; stretch clips 2% at each end and spreads the rest; auto stretches with a published prior"`
	Batch      int      `option:"batch" min:"0" max:"1024" help:"the most pictures at once, which changes no picture; 0 suits the device"`
}

func (o options) Validate() error {
	if !slices.Contains([]string{"auto", "none", "stretch"}, o.Finish) {
		return fmt.Errorf("option finish must be auto, none or stretch, not %q", o.Finish)
	}
	return nil
}

// suitableBatch is small on a CPU, where more pictures would cost memory and share the weights no better.
func suitableBatch(device ports.Device) int {
	if device.Name == ports.DeviceCPU {
		return min(max(16, device.Threads), 64)
	}
	return 32
}

func generate(ctx context.Context, job *sdk.GeneratorJob, o options) error {
	batch := generator.BatchSize(job, cmp.Or(o.Batch, suitableBatch(job.Compute.Device())))
	backbone, err := generator.OpenBackbone(ctx, job, batch)
	if err != nil {
		return err
	}
	open := pixelSpace
	if len(job.Weights.Shapes) > 0 {
		open = priorSpace
	}
	space, err := open(ctx, job, o, backbone.Input)
	if err != nil {
		return err
	}
	defer space.variables.Close()
	if err := backbone.Load(ctx, job, space.variables); err != nil {
		return err
	}
	s := &search{job: job, options: o, space: space}
	if s.program, err = s.compile(ctx, backbone, batch); err != nil {
		return err
	}
	defer s.program.Close()
	return generator.Draw(ctx, job, batch, o.Iterations, func(examples ports.Examples, advance func() error) ([]picture.Picture, error) {
		return s.run(ctx, examples, advance)
	})
}
