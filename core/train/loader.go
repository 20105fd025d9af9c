package train

import (
	"context"
	"iter"
	"slices"

	"github.com/percept-vision/percept/core/picture"
)

// batches yields every batch of every epoch. A goroutine fills one buffer while the caller uses
// the other, so a batch lasts until the next is asked for.
func (s *Session) batches(ctx context.Context, withEdges bool) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ready := make(chan Batch)
		var err error
		go func() {
			defer close(ready)
			err = s.load(ctx, withEdges, ready)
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
			yield(Batch{}, err)
		}
	}
}

// load relies on ready having no buffer: once one batch is taken, the one before is free.
func (s *Session) load(ctx context.Context, withEdges bool, ready chan<- Batch) error {
	var filling, inUse Batch
	for epoch := range s.Epochs {
		for draws := range slices.Chunk(shuffle(s.Seed, epoch, s.Data.Len(), s.Flip), s.Batch) {
			if err := s.fill(ctx, &filling, draws, withEdges); err != nil {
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

func (s *Session) fill(ctx context.Context, batch *Batch, draws []draw, withEdges bool) (err error) {
	input := s.Model.Input()
	batch.Images, batch.Classes = resized(batch.Images, len(draws)*input.Len()), resized(batch.Classes, len(draws))
	pictures := make([]picture.Picture, len(draws))
	for i, draw := range draws {
		if pictures[i], err = s.Data.Picture(draw.index); err != nil {
			return err
		}
		input.Write(batch.Images[i*input.Len():], pictures[i], draw.flip)
		batch.Classes[i] = float32(s.Data.Label(draw.index))
	}
	if !withEdges {
		return nil
	}
	batch.Edges = resized(batch.Edges, len(draws)*input.Size*input.Size)
	return s.Labels.write(ctx, batch.Edges, pictures, draws)
}

func resized(buffer []float32, length int) []float32 { return slices.Grow(buffer[:0], length)[:length] }
