package pipeline

import (
	"context"
	"errors"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
)

// trainingRecord is what is kept of a generator's training, beside its weights.
type trainingRecord struct {
	Pictures, LeftOut int
	Warnings          []reconstruct.Warning
}

// train gives an artist the weights that this process has to train, or that another has.
func (p *Pipeline) train(ctx context.Context, a *artist) error {
	if !a.Training.isGiven() {
		return nil
	}
	part := trainingPart(a.label)
	if lacks, err := p.lab.Share.Lacks(p.archive, part); err != nil {
		return err
	} else if lacks {
		if err := p.trainGenerator(ctx, a); err != nil {
			return err
		}
	}
	var own trainingRecord
	if found, err := resume.Load(p.archive, part, &own); !found {
		return err
	}
	p.note("%s was trained in this run on %d pictures of %s. %d others were left out as equal to a test stimulus or to an excluded picture. "+onlyEqualPictures,
		a.label, own.Pictures, a.Training.words(), own.LeftOut)
	for _, warning := range own.Warnings {
		a.warnings = lists.AppendNew(a.warnings, warning.Text)
	}
	return p.openWeights(a, p.archive.Generator(a.label))
}

func (p *Pipeline) lesson(a *artist, pictures features.Pictures) reconstruct.Lesson {
	return reconstruct.Lesson{Generator: a.Name, Options: a.Options, Backbone: p.network, Layer: a.names[0], Pictures: pictures, Seed: p.config.Seed}
}

// trainGenerator never shows a generator a test stimulus, which it could then draw from memory.
func (p *Pipeline) trainGenerator(ctx context.Context, a *artist) error {
	kept, _, err := reconstruct.Unlike(ctx, a.pictures, p.withTestPictures(a.excluded))
	if err != nil {
		return err
	}
	underWay := "training/" + a.label
	lesson := p.lesson(a, reconstruct.Some(a.pictures, kept))
	lesson.Parts, lesson.Scalars, lesson.Series = resume.Under(p.archive, underWay), p.archive, "generator-"+a.label
	if err := reconstruct.PinPictures(ctx, p.archive, "training pictures of "+a.label, lesson.Pictures, p.lab.Progress); err != nil {
		return err
	}
	trained, err := p.studio(p.lab.Progress).Train(ctx, lesson)
	if diverged, is := errors.AsType[reconstruct.Diverged](err); is {
		name := "last-good/" + a.label
		return diverged.KeptIn(p.archive.Generator(name), p.archive.SaveGenerator(name, diverged.LastGood))
	} else if err != nil {
		return err
	}
	if err := p.archive.SaveGenerator(a.label, trained.TrainedGenerator); err != nil {
		return err
	}
	if err := resume.Store(p.archive, trainingPart(a.label), trainingRecord{len(kept), len(a.pictures.Names) - len(kept), trained.Warnings}); err != nil {
		return err
	}
	return p.archive.Forget(underWay)
}
