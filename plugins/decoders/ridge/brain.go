package ridge

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

const (
	// mostSharedVoxels bounds the Gram matrix of all voxels at 2.5 GB.
	mostSharedVoxels = 25_000
	// uploadSize is about how many numbers go to the device at once.
	uploadSize = 4 << 20
)

// brain holds what all fits share. Its Brain is centred, and Z is that over the deviations.
type brain struct {
	sdk.Training
	mean, variance []float64
	// scale is 1 over the deviation, or 1 for a constant voxel.
	scale []float64
	// trials lists each stimulus's samples.
	trials  [][]int
	workers int
	// sums is Z summed over each stimulus's trials, and gram is ZᵀZ. They are made when first needed.
	sums, gram tensor
	// sharesGram says whether the block at hand picks its systems from gram.
	sharesGram bool
	// These buffers are reused.
	designs, centred, products []float32
}

func newBrain(training sdk.Training) *brain {
	v := training.Voxels
	b := &brain{Training: training, mean: slices.Clone(training.Brain[:v]), variance: make([]float64, v), scale: make([]float64, v), workers: runtime.GOMAXPROCS(0)}
	if device := b.Compute.Device(); device.Name == ports.DeviceCPU {
		b.workers = device.Threads
	}
	b.trials = make([][]int, slices.Max(b.Stimuli)+1)
	for sample, stimulus := range b.Stimuli {
		b.trials[stimulus] = append(b.trials[stimulus], sample)
	}
	const columns = 2048
	b.each((v+columns-1)/columns, func(part int) { b.centre(part*columns, min((part+1)*columns, v)) })
	return b
}

// centre averages the differences from the first sample, so that a constant voxel becomes exactly zero.
func (b *brain) centre(start, end int) {
	mean, variance, sum := b.mean[start:end], b.variance[start:end], make([]float64, end-start)
	for sample := range b.Samples {
		for v, x := range b.row(sample)[start:end] {
			sum[v] += x - mean[v]
		}
	}
	for v := range mean {
		mean[v] += sum[v] / float64(b.Samples)
	}
	for sample := range b.Samples {
		row := b.row(sample)[start:end]
		for v, x := range row {
			x -= mean[v]
			row[v], variance[v] = x, variance[v]+x*x
		}
	}
	for v := range variance {
		if variance[v], b.scale[start+v] = variance[v]/float64(b.Samples-1), 1; variance[v] > 0 {
			b.scale[start+v] = 1 / math.Sqrt(variance[v])
		}
	}
}

func (b *brain) row(sample int) []float64 { return b.Brain[sample*b.Voxels:][:b.Voxels] }

// each works through the numbers below count on all the workers.
func (b *brain) each(count int, work func(i int)) {
	_ = parallel.AtMost(context.Background(), b.workers, count, func(i int) error { work(i); return nil })
}

// share gives each worker a run of the numbers below count, for work that reuses its buffers.
func (b *brain) share(count int, work func(start, end int) error) error {
	parts := min(b.workers, count)
	return parallel.Each(context.Background(), parts, func(part int) error { return work(part*count/parts, (part+1)*count/parts) })
}

// prepare puts on the device what the fits need, and multiplies the targets by Z.
func (b *brain) prepare(ctx context.Context, t *targets, fits []*fit) (err error) {
	if !slices.ContainsFunc(fits, func(f *fit) bool { return f.selects() || !f.dual }) {
		return nil
	}
	if b.sums.handle == 0 {
		if b.sums, err = b.uploadSums(ctx, b.trials); err != nil {
			return err
		}
	}
	if b.sharesGram = b.gramPays(t, fits); b.sharesGram && b.gram.handle == 0 {
		if err := b.makeGram(ctx); err != nil {
			return err
		}
	}
	s := &steps{ctx: ctx, device: b.Compute}
	b.centred = t.centred(b.centred)
	products := s.compute(func(in []*graph.Node) *graph.Node { return transposedProduct.Of(in[0], in[1]) }, s.upload(b.centred, t.Shape...), b.sums)
	b.products, err = s.download(products, b.products)
	return err
}

// gramPays takes all the session's units to be fitted as this block is. The two ways round
// differently, so the answer must not depend on the blocks that came before.
func (b *brain) gramPays(t *targets, fits []*fit) bool {
	own := 0
	for _, f := range fits {
		if !f.dual {
			own += f.designCount() * f.count * f.count
		}
	}
	// A unit's own matrix costs about three times as much for each element: it is gathered, and made whole.
	return b.Voxels <= mostSharedVoxels && 3*own*max(1, b.Units/t.units) >= b.Voxels*b.Voxels
}

var transposedProduct = graph.MatMul{TransposeA: true}

func (b *brain) makeGram(ctx context.Context) (err error) {
	z := b.sums
	if len(b.trials) < b.Samples {
		if z, err = b.uploadSums(ctx, slices.Collect(slices.Chunk(slices.Concat(b.trials...), 1))); err != nil {
			return err
		}
		defer b.Compute.Free(z.handle)
	}
	s := &steps{ctx: ctx, device: b.Compute}
	b.gram, err = s.keep(s.compute(func(in []*graph.Node) *graph.Node {
		stack := in[0].Reshape(1, b.Samples, b.Voxels)
		return transposedProduct.Of(stack, stack)
	}, z))
	return err
}

// uploadSums makes a row of each group of Z's rows.
func (b *brain) uploadSums(ctx context.Context, groups [][]int) (tensor, error) {
	s := &steps{ctx: ctx, device: b.Compute}
	var parts []tensor
	var values []float32
	for part := range slices.Chunk(groups, max(1, uploadSize/b.Voxels)) {
		values = resized(values, len(part)*b.Voxels)
		clear(values)
		b.each(len(part), func(i int) {
			sum, scale := values[i*b.Voxels:][:b.Voxels], b.scale[:b.Voxels]
			for _, sample := range part[i] {
				for v, x := range b.row(sample) {
					sum[v] += float32(x * scale[v])
				}
			}
		})
		parts = append(parts, s.upload(values, len(part), b.Voxels))
	}
	return s.keep(s.compute(func(in []*graph.Node) *graph.Node { return in[0].Concat(0, in[1:]...) }, parts...))
}

// Close implements sdk.Fitter.
func (b *brain) Close() {
	b.Compute.Free(b.sums.handle)
	b.Compute.Free(b.gram.handle)
}
