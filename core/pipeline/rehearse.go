package pipeline

import (
	"context"
	"fmt"
	"time"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// rehearsal is what a brief try of a generator shows.
type rehearsal struct {
	// seconds are for one picture, and are nil if the generator could not draw without being trained.
	seconds *float64
	// albumBytes is a guess, since it depends on how well the pictures compress. Needs leaves it out.
	albumBytes int64
	ports.Needs
}

// rehearse takes each generator that has to learn through one step, and has each draw some training
// stimuli. So neither weights that do not fit nor a lack of memory wait for hours of decoding.
func (p *Pipeline) rehearse(ctx context.Context, pictures int) ([]rehearsal, error) {
	found := make([]rehearsal, len(p.generators))
	for i, a := range p.generators {
		if !a.Training.isGiven() {
			continue
		}
		var err error
		if a.weights, found[i].Needs, err = p.studio(p.lab.Progress).Rehearse(ctx, p.lesson(a, a.pictures)); err != nil {
			return nil, fmt.Errorf("generators.%s: %w", a.label, err)
		}
		defer func() { a.weights = ports.TrainedGenerator{} }()
	}
	for i, a := range p.generators {
		if err := p.rehearseDrawing(ctx, a, pictures, &found[i]); err != nil {
			return nil, fmt.Errorf("generators.%s: %w", a.label, err)
		}
	}
	return found, nil
}

func (p *Pipeline) rehearseDrawing(ctx context.Context, a *artist, pictures int, found *rehearsal) error {
	var layers []ports.Features
	for _, layer := range a.layers {
		learnt := p.subjects[0].Learnt(layer, 0)
		pictures = min(pictures, learnt.Layout().Samples)
		layers = append(layers, reconstruct.Choose(learnt, lists.Sequence(pictures)))
	}
	request := p.request(a, layers)
	if request.Weights.Tensors == nil && (a.Training.isGiven() || a.Prior != "") {
		return nil
	}
	task := p.lab.Progress.Start("Trying "+a.label, pictures)
	defer task.End()
	var bytes int64
	request.Take = func(_ int, made picture.Picture) error { bytes = int64(len(made.Pixels)); return nil }
	started := time.Now()
	if _, err := p.studio(partOf{task}).Generate(ctx, request); err != nil {
		return err
	}
	found.seconds = new(time.Since(started).Seconds() / float64(pictures))
	for _, s := range p.subjectRuns(a) {
		own := ports.Needs{Resuming: bytes * int64(picturesOf(s))}
		if p.config.KeepPictures {
			// PNG about halves a picture.
			found.albumBytes += own.Resuming / 2
		}
		found.Needs = found.Then(own)
	}
	return nil
}

// needs adds those of the generators to the decoding's, whose predictions they read.
func (p *Pipeline) needs(decoded ports.Needs, rehearsals []rehearsal) (all ports.Needs, albumBytes int64) {
	var drawing ports.Needs
	var layers [][]int
	for i, a := range p.generators {
		drawing, layers = drawing.Then(rehearsals[i].Needs), append(layers, a.layers)
		albumBytes += rehearsals[i].albumBytes
	}
	for i := 0; i < len(p.subjects) && p.config.Likeness.Wanted(); i++ {
		drawing.MemoryBytes = max(drawing.MemoryBytes, p.subjects[i].PoolBytes(lists.Distinct(layers...)))
	}
	all = decoded.Then(drawing)
	all.Resuming = decoded.Resuming + drawing.Resuming
	return all, albumBytes
}
