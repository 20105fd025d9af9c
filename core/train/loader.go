package train

import (
	"context"
	"iter"
	"slices"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
)

// batches yields every batch after the first few. A goroutine fills one buffer while the caller uses
// the other, so a batch lasts until the next is asked for.
func (s *Session) batches(ctx context.Context, skipped int, withEdges bool) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ready := make(chan *Batch)
		var err error
		go func() {
			defer close(ready)
			err = s.load(ctx, skipped, withEdges, ready)
		}()
		defer func() {
			cancel()
			for range ready { //nolint:revive // wait for the goroutine, which uses the teacher
			}
		}()
		for batch := range ready {
			if !yield(batch, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// load relies on ready having no buffer: once one batch is taken, the one before is free.
func (s *Session) load(ctx context.Context, skipped int, withEdges bool, ready chan<- *Batch) error {
	l := loader{Session: s, withEdges: withEdges, packer: model.NewPacker(s.Model.Input())}
	filling, inUse := new(Batch), new(Batch)
	for epoch, first := skipped/s.stepsPerEpoch(), skipped%s.stepsPerEpoch()*s.Batch; epoch < s.Epochs; epoch, first = epoch+1, 0 {
		for draws := range slices.Chunk(shuffle(s.Seed, epoch, s.Data.Len(), s.Flip)[first:], s.Batch) {
			if err := l.fill(ctx, filling, draws); err != nil {
				return err
			}
			select {
			case ready <- filling:
				filling, inUse = inUse, filling
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

// loader is what the goroutine keeps from one batch to the next.
type loader struct {
	*Session
	withEdges bool
	packer    *model.Packer
	pictures  []picture.Picture
}

func (l *loader) fill(ctx context.Context, batch *Batch, draws []draw) (err error) {
	count := len(draws)
	l.pictures, batch.Flips, batch.Classes = resized(l.pictures, count), resized(batch.Flips, count), resized(batch.Classes, count)
	for i, draw := range draws {
		if l.pictures[i], err = l.Data.Picture(draw.index); err != nil {
			return err
		}
		batch.Flips[i], batch.Classes[i] = draw.flip, float32(l.Data.Label(draw.index))
	}
	l.packer.Pack(&batch.Pictures, l.pictures)
	if !l.withEdges {
		return nil
	}
	return l.Labels.write(ctx, &batch.Edges, l.pictures, func(i int) string { return l.Data.Name(draws[i].index) })
}

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }
