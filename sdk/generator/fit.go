package generator

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Training holds the options of every generator that learns. Embed it in your own.
type Training struct {
	Steps int     `option:"steps" min:"1" help:"training steps"`
	Batch int     `option:"batch" min:"1" max:"4096" help:"pictures in a training step"`
	Rate  float64 `option:"rate" min:"0" help:"Adam's learning rate"`
}

// Form is the side and the channels of a generator's square pictures.
type Form struct{ Size, Channels int }

// Step takes the training step of that number, from 0. The status is shown beside the progress.
type Step = func(step int, batch ports.Examples) (status string, err error)

// Fit calls step with each batch. It goes through the examples again and again, in orders that
// the job's seed gives. After an interruption it starts afresh, as Loop.Fit need not.
func Fit(ctx context.Context, job *sdk.GeneratorJob, plan Training, form Form, step Step) error {
	deck := newDeck(job, plan, form)
	for taken := range plan.Steps {
		batch, err := job.Host.Examples(ctx, deck.next())
		if err != nil {
			return err
		}
		status, err := step(taken, batch)
		if err == nil {
			err = job.Host.Report(ctx, ports.GeneratorReport{Done: float64(taken+1) / float64(plan.Steps), Status: status})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deck deals the examples into batches.
type deck struct {
	form         Form
	count, batch int
	random       *rand.Rand
	order        []int
}

func newDeck(job *sdk.GeneratorJob, plan Training, form Form) *deck {
	return &deck{form: form, count: job.Count, batch: plan.Batch, random: rand.New(rand.NewPCG(job.Seed, 0))}
}

func (d *deck) next() ports.ExamplesRequest {
	for len(d.order) < d.batch {
		d.order = append(d.order, d.random.Perm(d.count)...)
	}
	indices := d.order[:d.batch]
	d.order = d.order[d.batch:]
	return ports.ExamplesRequest{Indices: indices, Size: d.form.Size, Channels: d.form.Channels}
}

// Levels gives the pixels of pictures of one form, from 0 to 255, as [N, H, W, C].
func Levels(pictures []picture.Picture) []float32 {
	levels := make([]float32, 0, len(pictures)*len(pictures[0].Pixels))
	for _, p := range pictures {
		for _, level := range p.Pixels {
			levels = append(levels, float32(level))
		}
	}
	return levels
}

// Moments gives each unit's mean in the job's first layer, and the root mean square of the
// differences from those means. It reads up to 256 examples, spread evenly.
func Moments(ctx context.Context, job *sdk.GeneratorJob) (means []float32, deviation float64, err error) {
	indices := lists.Spread(job.Count, 256)
	examples, err := job.Host.Examples(ctx, ports.ExamplesRequest{Indices: indices})
	if err != nil {
		return nil, 0, err
	}
	values, sums := examples.Features[0].Values, make([]float64, job.Layers[0].Units())
	for i, value := range values {
		sums[i%len(sums)] += float64(value)
	}
	for _, sum := range sums {
		means = append(means, float32(sum/float64(len(indices))))
	}
	for i, value := range values {
		difference := float64(value - means[i%len(means)])
		deviation += difference * difference
	}
	if deviation == 0 {
		return nil, 0, ports.BadInput("layer %s gives every picture the same features, so there is nothing to invert", job.Layers[0].Name)
	}
	return means, math.Sqrt(deviation / float64(len(values))), nil
}
