package reconstruct

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

// Lesson asks a generator to learn to invert a layer.
type Lesson struct {
	Generator string
	Options   ports.Options
	Backbone  *model.Model
	Layer     string
	Pictures  features.Pictures
	// Excluded are left out wherever they are among the Pictures, by their content.
	Excluded features.Pictures
	Seed     uint64
	// Begin, if set, is told all that the weights will depend on, before Parts are read.
	Begin func(described ports.TrainedGenerator, pictures features.Pictures) error
	// Parts keep the state of training, and Scalars get its losses as a Series. Both may be nil.
	Parts   ports.Parts
	Scalars ports.Scalars
	Series  string

	isRehearsal bool
}

// Trained is what a lesson gives.
type Trained struct {
	ports.TrainedGenerator
	// LeftOut counts the pictures that were among the excluded.
	LeftOut int `json:"left_out"`
	// Status is the generator's last word on its losses.
	Status   string    `json:"status"`
	Warnings []Warning `json:"warnings"`
}

// Train returns weights that Generate takes as they are. Its error may be a Diverged.
func (s Studio) Train(ctx context.Context, lesson Lesson) (Trained, error) {
	generator, options, err := s.open(ctx, lesson.Generator, nil, lesson.Options)
	if err != nil {
		return Trained{}, err
	}
	names := []string{lesson.Layer}
	shapes, err := features.Shapes(ctx, lesson.Backbone, names)
	if err != nil {
		return Trained{}, err
	}
	given := len(lesson.Pictures.Names)
	warnings, err := lesson.exclude(ctx)
	if err != nil {
		return Trained{}, err
	}
	spec, count := lesson.Backbone.Spec(), len(lesson.Pictures.Names)
	described := ports.TrainedGenerator{
		Generator: lesson.Generator, Options: options, Backbone: spec.Backbone, BackboneOptions: spec.Options,
		Layer: ports.FeatureLayer{Name: lesson.Layer, Shape: shapes[0]}, Pictures: count, Seed: lesson.Seed,
	}
	if described.BackboneChecksum, err = layerChecksum(ctx, lesson.Backbone, lesson.Layer); err == nil && lesson.Begin != nil {
		err = lesson.Begin(described, lesson.Pictures)
	}
	if err != nil {
		return Trained{}, err
	}
	if described.Deviations, err = Deviations(ctx, lesson.Backbone, names, lesson.Pictures, referencePictures, s.Progress); err != nil {
		return Trained{}, err
	}
	t := &teaching{lesson: lesson, cache: map[int][]float32{}, packer: model.NewPacker(lesson.Backbone.Input())}
	t.backbone, t.job = lesson.Backbone, ports.GeneratorJob{Options: options, Count: count, Seed: lesson.Seed, Layers: []ports.FeatureLayer{described.Layer}}
	wanted, err := t.Backbone(ctx, featureBatch)
	if err != nil {
		return Trained{}, err
	}
	if t.extractor, err = t.backbone.Compile(ctx, wanted.Program, bound.State{}); err != nil {
		return Trained{}, err
	}
	defer t.extractor.Close()
	title := "Training "
	if t.total = picturesShown(options, count); lesson.isRehearsal {
		title, t.total, t.job.MostSteps = "Trying to train ", count, 1
	}
	t.task = s.Progress.Start(title+lesson.Generator, t.total)
	defer t.task.End()
	if err := t.attempt(ctx, generator); err != nil {
		return Trained{}, t.lastGood(ctx, generator, err, described)
	}
	described.Tensors = t.saved
	return Trained{TrainedGenerator: described, LeftOut: given - count, Status: t.status, Warnings: append(warnings, t.warnings...)}, nil
}

// exclude warns of exclusions that miss, since the same pictures may be there in another form.
func (l *Lesson) exclude(ctx context.Context) ([]Warning, error) {
	excluded := len(l.Excluded.Names)
	if excluded == 0 {
		return nil, nil
	}
	kept, absent, err := Unlike(ctx, l.Pictures, l.Excluded)
	switch {
	case err != nil:
		return nil, err
	case len(kept) == 0:
		return nil, ports.BadInput("every picture is excluded, so none is left to train on")
	}
	if l.Pictures = Some(l.Pictures, kept); absent == 0 {
		return nil, nil
	}
	return []Warning{{-1, fmt.Sprintf("%d of the %d excluded pictures are not in the data, unless at another size or with other levels, in which case they were trained on", absent, excluded)}}, nil
}

// picturesShown is the length of the progress bar, for a generator that has the usual options.
func picturesShown(options ports.Options, otherwise int) int {
	steps, _ := options["steps"].(int)
	batch, _ := options["batch"].(int)
	if steps*batch > 0 {
		return steps * batch
	}
	return otherwise
}
