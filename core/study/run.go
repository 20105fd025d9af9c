package study

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// subjectRun is the work on one subject.
type subjectRun struct {
	*Study
	sub  *subject
	task ports.Task
	// tuned has each layer's targets for tuning, once they are read.
	tuned []ports.Array
	// scored is what has been found of the layer at hand.
	scored
}

// scored is what is kept of a subject's layer, beside its files.
type scored struct {
	Scores    []Score
	Galleries []Gallery
}

func (r *subjectRun) run(ctx context.Context) error {
	if len(r.config.Tuning.Grid) > 0 {
		if err := r.lab.Share.Do(r.archive, tuningPart(r.sub.name), func() error { return r.tune(ctx) }); err != nil {
			return err
		}
	}
	var layers []int
	units := 0
	for l, layer := range r.layers {
		if lacks, err := r.lab.Share.Lacks(r.archive, decodingPart(r.sub.name, layer.Name)); err != nil {
			return err
		} else if lacks {
			layers, units = append(layers, l), units+layer.Units()
		}
	}
	if layers == nil {
		return nil
	}
	r.task = ports.Counting(r.lab.Progress, "units").Start("Decoding "+r.sub.name, len(r.sub.folds)*units)
	defer r.task.End()
	if r.config.crossValidates() {
		return r.crossValidate(ctx, layers)
	}
	return r.test(ctx, layers)
}

// underWay is the key of what a layer keeps until it is finished.
func (r *subjectRun) underWay(layer int, more ...string) string {
	return path.Join("under way", r.sub.name, r.layers[layer].Name, path.Join(more...))
}

func (r *subjectRun) journal(layer, fold int) *decoding.Journal {
	return &decoding.Journal{Parts: resume.Under(r.archive, r.underWay(layer, "blocks", fmt.Sprint(fold)))}
}

// finishLayer keeps what work finds, in place of all that earlier tries have left of the layer.
func (r *subjectRun) finishLayer(layer int, work func() error) error {
	cell := r.cell(r.sub, 0, layer)
	files := []string{r.archive.Decoder(cell), r.archive.Decoded(cell, Single), r.archive.Decoded(cell, Averaged), r.scratchPlace(cell, Single, Decoded)}
	for _, file := range files {
		if err := r.archive.Clear(filepath.Dir(file)); err != nil {
			return err
		}
	}
	r.scored = scored{}
	if err := work(); err != nil {
		return err
	}
	for _, file := range files {
		if err := r.archive.Sync(filepath.Dir(file)); err != nil {
			return err
		}
	}
	if err := resume.Store(r.archive, decodingPart(cell.Subject, cell.Layer), r.scored); err != nil {
		return err
	}
	if err := r.archive.Forget(r.underWay(layer)); err != nil {
		return err
	}
	return r.archive.Clear(r.heldOutFolder(layer))
}
