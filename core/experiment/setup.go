package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// setup is an experiment that is ready to train, or to score a checkpoint.
type setup struct {
	// config has every default filled in.
	config Config
	// data is whole. The session has the pictures to train on.
	data Data
	// validation is nil unless the epoch is chosen on it, and selection is nil if none is chosen.
	validation, selection, test ports.Dataset
	network                     ports.Network
	observer                    ports.ClosableObserver
	// model is the network, if the config trains.
	model     *model.Model
	session   train.Session
	exam      Exam
	stepBytes int64
	// layers are those that Grad-CAM explains.
	layers []string
	// origin is the run that trained a checkpoint, if it is known.
	origin *Origin
	// shipped is as in Checkpoint.
	shipped bool
	// notes say how the experiment departs from the paper's.
	notes []string
	// beside are the other weights that the report shows.
	beside []*setup
	// checksums are those of the inputs, by name.
	checksums map[string]string
}

// Sources open what a config names.
type Sources struct {
	Data Opener
	// Checkpoint is for a config that has weights or an observer.
	Checkpoint func(ctx context.Context, config Config) (Checkpoint, error)
	// Checksum gives the SHA-256 of a file or a folder.
	Checksum func(ctx context.Context, path string) (string, error)
}

type step func(context.Context, *setup) error

// prepare opens the data and the model and compiles, and then takes any further steps. The setup must be closed.
func (l Lab) prepare(ctx context.Context, config Config, from Sources, further ...step) (*setup, error) {
	steps := []step{l.openSession, l.compareWithPaper}
	if !config.Trains() {
		steps = []step{l.describeCheckpoint}
	}
	return l.outline(ctx, config, from, append(steps, further...)...)
}

// outline is the part of prepare that resolves the config. It reads no picture and compiles no step.
func (l Lab) outline(ctx context.Context, config Config, from Sources, further ...step) (*setup, error) {
	s := &setup{config: config}
	s.config.Precision = l.Compute.Device().Precision
	open := l.openModel
	if !config.Trains() {
		open = l.openCheckpoint
	}
	if err := open(ctx, s, from); err != nil {
		return nil, err
	}
	s.observer = s.network.Observer()
	input := s.network.Traits().Input
	s.config.Data.Mean, s.config.Data.Deviation = input.Mean, input.Deviation
	for _, step := range append([]step{l.setExam, findLayers}, further...) {
		if err := step(ctx, s); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (l Lab) openModel(ctx context.Context, s *setup, from Sources) (err error) {
	if s.config, err = l.resolve(ctx, s.config); err != nil {
		return err
	}
	if s.data, err = from.Data(ctx, s.config.Data.Name, s.config.Data.Folder); err != nil {
		return err
	}
	if err := s.divideData(); err != nil {
		return err
	}
	s.model, err = model.New(ctx, l.Compute, l.Plugins, s.modelSpec())
	s.network = s.model
	return err
}

// findLayers refuses a layer that the config names and the model lacks. The default one may be absent.
func findLayers(_ context.Context, s *setup) error {
	known := s.explainable()
	for _, layer := range s.config.Report.GradCAM {
		switch has := slices.Contains(known, layer); {
		case has && !slices.Contains(s.layers, layer):
			s.layers = append(s.layers, layer)
		case !has && layer != ports.LayerFinal && s.config.Observer.IsGiven():
			return fmt.Errorf("report.gradcam: %w", errNoGradients)
		case !has && layer != ports.LayerFinal:
			return unknownLayer(layer, known)
		}
	}
	return nil
}

// explainable names the layers that have Grad-CAM.
func (s *setup) explainable() []string {
	if explainer, ok := s.observer.(ports.Explainer); ok {
		return explainer.Layers()
	}
	return nil
}

func unknownLayer(layer string, known []string) error {
	return fmt.Errorf("report.gradcam: %w", suggest.Unknown("layer", layer, known))
}

func (s *setup) close() {
	for _, other := range s.beside {
		other.close()
	}
	s.observer.Close()
	s.session.Close()
	s.session.Labels.Close()
	s.network.Close()
}

func (s *setup) divideData() (err error) {
	if classes := s.data.Train.Classes(); len(classes) < 2 {
		return ports.BadInput("%q has only the class %q, and a classifier needs two", s.data.Name, classes)
	}
	s.session.Data = subset.First(s.data.Train, s.config.Data.TrainLimit)
	s.test = subset.First(s.data.Test, s.config.Data.TestLimit)
	switch s.config.Training.Select {
	case results.OnValidation:
		s.session.Data, s.validation, err = train.HoldOut(s.session.Data, s.config.Training.Validation, s.config.Seed)
		s.selection = s.validation
	case results.OnTest:
		s.selection = s.test
	case results.Last:
	}
	return err
}

func (s *setup) modelSpec() model.Spec {
	return model.Spec{
		Backbone: s.config.Backbone.Name, Options: s.config.Backbone.Options, Classes: s.data.Train.Classes(),
		Mean: s.orCustomary(s.config.Data.Mean, s.data.Mean), Deviation: s.orCustomary(s.config.Data.Deviation, s.data.Deviation),
	}
}

func (s *setup) orCustomary(given []float64, customary float64) []float64 {
	if len(given) == 0 && s.data.published() {
		return []float64{customary}
	}
	return given
}

func (d Data) published() bool { return d.Deviation > 0 }

func (l Lab) setExam(ctx context.Context, s *setup) (err error) {
	data := s.data
	data.Test = s.test
	s.exam, err = l.SetExam(ctx, s.observer, data, s.config.Evaluation, s.config.Seed)
	return err
}

func (l Lab) openSession(ctx context.Context, s *setup) (err error) {
	s.session.Settings, s.session.Seed, s.session.Model = s.config.Training, s.config.Seed, s.model
	if s.session.Losses, err = l.losses(ctx, s.config.Losses); err != nil {
		return err
	}
	if name := s.config.Teacher.Name; name != "" {
		teacher, err := l.Plugins.Teacher(ctx, name)
		if err != nil {
			return err
		}
		s.session.Labels = train.NewLabels(name, teacher, s.config.Teacher.Options, s.model.Input().Size)
	}
	s.stepBytes, err = s.session.Open(ctx)
	return err
}

func initialise(_ context.Context, s *setup) error {
	if !s.config.Trains() {
		return nil
	}
	return s.model.Initialise(s.config.Seed)
}

func length(data ports.Dataset) int {
	if data == nil {
		return 0
	}
	return data.Len()
}

func (s *setup) counts() results.Data {
	return results.Data{
		Name: s.data.Name, Published: s.data.inPaper(), Classes: s.test.Classes(),
		Train: length(s.session.Data), Validation: length(s.validation), Test: s.test.Len(),
	}
}

func describeModel(network ports.Network) results.Model {
	traits := network.Traits()
	return results.Model{Backbone: traits.Name, Options: traits.Options, Parameters: traits.Parameters, Size: traits.Input.Size, Digest: traits.Digest}
}
