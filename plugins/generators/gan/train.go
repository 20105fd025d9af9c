package gan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// lossNames are the outputs that the status shows.
var lossNames = []string{"image", "feature", "adversarial", "discriminator"}

func train(ctx context.Context, job *sdk.GeneratorJob, o options) error {
	n := Network{Size: o.Size, Channels: o.Channels, Width: o.Width, Units: job.Layers[0].Units()}
	var backbone generator.Backbone
	means, deviation, err := generator.Moments(ctx, job)
	if err == nil && o.FeatureLoss > 0 {
		backbone, err = generator.OpenBackbone(ctx, job, o.Batch)
	}
	if err != nil {
		return err
	}
	variables, err := generator.NewVariables(job, n.stored(), n.discriminatorAlone())
	if err != nil {
		return err
	}
	defer variables.Close()
	if err := errors.Join(
		variables.Initialise(job.Seed), variables.Set(featureMean, means), variables.Set(featureDeviation, []float32{float32(deviation)}),
		backbone.Load(ctx, job, variables),
	); err != nil {
		return err
	}
	trainer, err := generator.NewTrainer(ctx, job, variables, n.objective(o, backbone, job.Layers[0].Name), generator.Adam{Beta1: 0.5, Beta2: 0.999})
	if err != nil {
		return err
	}
	defer trainer.Close()

	seen := struct {
		Lowest, Highest []float32
		Recent          runningMeans
	}{slices.Clone(means), slices.Clone(means), runningMeans{}}
	loop := generator.Loop{Trainers: []*generator.Trainer{trainer}, State: []any{&seen}}
	if err := loop.Fit(ctx, job, o.Training, generator.Form{Size: o.Size, Channels: o.Channels}, func(step int, batch ports.Examples) (string, error) {
		features := batch.Features[0]
		for row := range o.Batch {
			for unit, value := range features.Row(row) {
				seen.Lowest[unit], seen.Highest[unit] = min(seen.Lowest[unit], value), max(seen.Highest[unit], value)
			}
		}
		outputs, err := trainer.Step(ctx, map[string][]float32{inputFeatures: features.Values, outputLevels: generator.Levels(batch.Pictures)}, rate(o.Training, step))
		return seen.Recent.add(outputs, step), err
	}); err != nil {
		return err
	}
	if err := errors.Join(variables.Set(featureLowest, seen.Lowest), variables.Set(featureHighest, seen.Highest)); err != nil {
		return err
	}
	kept := n.stored().Variables()
	return generator.Save(ctx, job, variables, func(name string) string {
		if kept[name] == nil {
			return ""
		}
		return name
	})
}

// rate rises over the first steps, and falls to nothing over the second half.
func rate(plan generator.Training, step int) float64 {
	const warmup = 20
	return plan.Rate * min(float64(step+1)/warmup, 1, 2*float64(plan.Steps-step)/float64(plan.Steps))
}

// objective trains both networks in one step. Each sees the other as it was before the step.
func (n Network) objective(o options, backbone generator.Backbone, layer string) graph.Program {
	g := graph.New()
	code, shown := n.Code(g.Input(inputFeatures, o.Batch, n.Units)), g.Input(outputLevels, o.Batch, n.Size, n.Size, n.Channels)
	drawn := n.Draw(noisy(code, o.FeatureNoise))
	losses := map[string]*sdk.Node{"image": meanSquare(signed(drawn).Sub(signed(shown)))}
	total := losses["image"].Scale(o.ImageLoss)
	if o.FeatureLoss > 0 {
		losses["feature"] = meanSquare(n.Code(backbone.See(drawn)[layer]).Sub(code))
		total = total.Add(losses["feature"].Scale(o.FeatureLoss))
	}
	if o.AdversarialLoss > 0 {
		losses["adversarial"] = softplus(n.discriminate(drawn, true).Scale(-1)).MeanAll()
		losses["discriminator"] = softplus(n.discriminate(drawn.Detach(), false)).Add(softplus(n.discriminate(shown, false).Scale(-1))).MeanAll()
		total = total.Add(losses["adversarial"].Scale(o.AdversarialLoss)).Add(losses["discriminator"])
	}
	losses[ports.OutputLoss] = total
	return graph.Program{Outputs: losses}
}

// noisy adds uniform noise of some deviation, which the first layer's sums make nearly Gaussian.
func noisy(code *sdk.Node, deviation float64) *sdk.Node {
	if deviation == 0 {
		return code
	}
	return code.Add(code.Graph().Uniform(code.Shape...).Shift(-0.5).Scale(deviation * math.Sqrt(12)))
}

// discriminate gives the log-odds that each picture is real. If it is held, its weights get no gradient.
func (n Network) discriminate(levels *sdk.Node, held bool) *sdk.Node {
	net := &sdk.Net{Graph: levels.Graph(), Init: keepingVariance}
	weights := func(name string, shape ...int) (weight, bias *sdk.Node) {
		if weight, bias = net.Weights("discriminator."+name, shape[0], shape...); held {
			return weight.Detach(), bias.Detach()
		}
		return weight, bias
	}
	x := signed(levels)
	for stage := 0; x.Shape[1] > firstSide; stage++ {
		weight, bias := weights(fmt.Sprint("conv", stage), n.Width<<min(stage, 3), sdk.Channels(x), 4, 4)
		x = leaky(x.Conv(weight, graph.Window{Stride: [2]int{2, 2}, Padding: [2]int{1, 1}}).Add(bias))
	}
	x = x.Reshape(x.Shape[0], -1)
	weight, bias := weights("head", 1, sdk.Channels(x))
	return x.MatMulT(weight).Add(bias)
}

func (n Network) discriminatorAlone() graph.Program {
	return graph.Program{Outputs: map[string]*sdk.Node{ports.OutputLogits: n.discriminate(graph.New().Input(outputLevels, 1, n.Size, n.Size, n.Channels), false)}}
}

func signed(levels *sdk.Node) *sdk.Node { return levels.Scale(1 / 127.5).Shift(-1) }

func meanSquare(x *sdk.Node) *sdk.Node { return x.Mul(x).MeanAll() }

// softplus is log(1 + eˣ), in a form that cannot overflow and has the right slope at 0.
func softplus(x *sdk.Node) *sdk.Node {
	size := x.Abs()
	return x.Add(size).Scale(0.5).Add(size.Scale(-1).Exp().Shift(1).Log())
}

// runningMeans follow each loss over about the last 50 steps.
type runningMeans map[string]float64

func (r runningMeans) add(outputs map[string]ports.Array, step int) (status string) {
	var parts []string
	for _, name := range lossNames {
		if loss, computed := outputs[name]; computed {
			r[name] += (float64(loss.Values[0]) - r[name]) / math.Min(float64(step+1), 50)
			parts = append(parts, fmt.Sprintf("%s loss %.3g", name, r[name]))
		}
	}
	return strings.Join(parts, ", ")
}
