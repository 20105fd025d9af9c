package study

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/ports"
)

// crossValidate scores all the folds' predictions together. They wait on disk until the last fold
// is done, so that only one fold's session is in memory at a time.
func (r *subjectRun) crossValidate(ctx context.Context) error {
	for number := range r.sub.folds {
		if err := r.predictFold(ctx, number); err != nil {
			return err
		}
	}
	for layer := range r.layers {
		if err := r.scoreFolds(ctx, layer); err != nil {
			return err
		}
	}
	return nil
}

// heldOut is the file of one fold's guesses for a layer, with a row for each area, order and probe.
func (r *subjectRun) heldOut(fold, layer int) string {
	return r.places.Scratch(fmt.Sprintf("%s-%d-%d.npy", r.sub.name, fold, layer))
}

func (r *subjectRun) predictFold(ctx context.Context, number int) error {
	fit, err := r.tuneAndBegin(ctx, number)
	if err != nil {
		return err
	}
	defer fit.Close()
	rows := len(fit.activities) * len(fit.orders) * len(r.sub.folds[number].probes)
	for layer, size := range r.layers {
		writer, err := r.lab.Files.CreateFeatures(r.heldOut(number, layer), ports.FeatureLayout{Samples: rows, Shape: []int{size.Units()}})
		if err != nil {
			return err
		}
		defer writer.Close()
		if err := r.blocks(ctx, r.sub, layer, func(first int, targets ports.Array) error {
			predicted, _, err := fit.predict(ctx, layer, targets)
			if err != nil {
				return err
			}
			values := make([]float32, 0, rows*targets.Shape[1])
			for _, area := range predicted {
				for _, guess := range area {
					values = append(values, guess.Values...)
				}
			}
			r.task.Advance(targets.Shape[1])
			return writer.WriteUnits(first, values)
		}); err != nil {
			return err
		}
		if err := writer.Commit(ctx); err != nil {
			return err
		}
	}
	return nil
}

// scoreFolds takes one area at a time, since identification keeps a sum for each sample and stimulus.
func (r *subjectRun) scoreFolds(ctx context.Context, layer int) (err error) {
	files := make([]ports.Features, len(r.sub.folds))
	for f := range files {
		if files[f], err = r.lab.Files.OpenFeatures(ctx, r.heldOut(f, layer)); err != nil {
			return err
		}
		defer files[f].Close()
	}
	orders := 1 + r.config.Evaluation.Shuffles
	for area := 0; area < len(r.config.Areas) && err == nil; area++ {
		err = r.score(ctx, layer, []int{area}, func(first int, targets ports.Array) (guesses, error) {
			units, gathered := targets.Shape[1], make([]ports.Array, orders)
			for order := range gathered {
				gathered[order] = ports.Array{Shape: []int{len(r.sub.probes), units}, Values: make([]float32, len(r.sub.probes)*units)}
				rest := gathered[order].Values
				for f, fold := range r.sub.folds {
					count, start := len(fold.probes), (area*orders+order)*len(fold.probes)
					if err := files[f].Read(ctx, decoding.Sequence(start + count)[start:], first, units, rest[:count*units]); err != nil {
						return nil, err
					}
					rest = rest[count*units:]
				}
			}
			return guesses{gathered}, nil
		})
	}
	return err
}
