package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// crossValidate scores all the folds' predictions together. They wait on disk until the last fold
// is done, so that only one fold's session is in memory at a time.
func (r *subjectRun) crossValidate(ctx context.Context, layers []int) error {
	for number := range r.sub.folds {
		if err := r.predictFold(ctx, number, layers); err != nil {
			return err
		}
	}
	for _, layer := range layers {
		if err := r.finishLayer(layer, func() error { return r.scoreFolds(ctx, layer) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *subjectRun) heldOutFolder(layer int) string {
	return r.archive.Scratch(filepath.Join("held-out", r.sub.name, r.layers[layer].Name))
}

// heldOut is the file of one fold's guesses for a layer, with a row for each area, order and probe.
func (r *subjectRun) heldOut(fold, layer int) string {
	return filepath.Join(r.heldOutFolder(layer), fmt.Sprint(fold), "guesses.npy")
}

func (r *subjectRun) predictFold(ctx context.Context, number int, layers []int) error {
	key := func(layer int) string { return r.underWay(layer, "folds", fmt.Sprint(number)) }
	var left []int
	for _, layer := range layers {
		if found, err := resume.Has(r.archive, key(layer)); err != nil {
			return err
		} else if found {
			r.task.Advance(r.layers[layer].Units())
		} else {
			left = append(left, layer)
		}
	}
	if left == nil {
		return nil
	}
	fit, err := r.beginFold(ctx, number)
	if err != nil {
		return err
	}
	defer fit.Close()
	for _, layer := range left {
		if err := resume.Once(r.archive, key(layer), func() error {
			if err := r.predictLayer(ctx, fit, number, layer); err != nil {
				return err
			}
			return r.archive.Sync(r.heldOut(number, layer))
		}); err != nil {
			return err
		}
		if err := r.archive.Forget(r.underWay(layer, "blocks")); err != nil {
			return err
		}
	}
	return nil
}

func (r *subjectRun) predictLayer(ctx context.Context, fit foldFit, fold, layer int) error {
	file, journal := r.heldOut(fold, layer), r.journal(layer, fold)
	if err := r.archive.Clear(filepath.Dir(file)); err != nil {
		return err
	}
	rows := len(fit.activities) * len(fit.orders) * len(r.sub.folds[fold].probes)
	writer, err := r.lab.Files.CreateFeatures(file, ports.FeatureLayout{Samples: rows, Shape: []int{r.layers[layer].Units()}})
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := r.blocks(ctx, r.sub, layer, func(first int, targets ports.Array) error {
		block, err := journal.Block(first, func() (decoding.Block, error) { return fit.fit(ctx, layer, targets) })
		if err != nil {
			return err
		}
		r.task.Advance(targets.Shape[1])
		return writer.WriteUnits(first, slices.Concat(block.Predicted...))
	}); err != nil {
		return err
	}
	return writer.Commit(ctx)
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
					if err := files[f].Read(ctx, lists.Sequence(start + count)[start:], first, units, rest[:count*units]); err != nil {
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
