package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// Checkpoint is a trained model or an observer, with the data to score it on.
type Checkpoint struct {
	Network ports.Network
	// Data needs no training pictures.
	Data Data
	// Notes say what had to be assumed of the weights.
	Notes []string
	// Origin is nil unless a known run trained them.
	Origin *Origin
	// Shipped means that they come with the program, whose config of the same name trained them.
	Shipped bool
}

// Origin is a finished run, with its saved config.
type Origin struct {
	Config Config
	Run    results.Run
}

func (l Lab) openCheckpoint(ctx context.Context, s *setup, from Sources) error {
	if err := s.config.Observer.Resolve(ctx, l.Plugins, "observer", s.config.AsPaths); err != nil {
		return fmt.Errorf("observer: %w", err)
	}
	checkpoint, err := from.Checkpoint(ctx, s.config)
	if err != nil {
		return err
	}
	if checkpoint.Data.Test == nil {
		checkpoint.Network.Close()
		return ports.BadInput("%q has no clean pictures, which a run needs: score it with `percept evaluate`", checkpoint.Data.Name)
	}
	s.network, s.data, s.notes, s.origin = checkpoint.Network, checkpoint.Data, checkpoint.Notes, checkpoint.Origin
	s.shipped = checkpoint.Shipped
	s.test = subset.First(s.data.Test, s.config.Data.TestLimit)
	if traits := s.network.Traits(); !s.config.Observer.IsGiven() {
		s.config.Backbone = Plugin{Name: traits.Name, Options: traits.Options}
	}
	// The saved config must not seem to say how the weights were trained.
	s.config.Losses, s.config.Teacher, s.config.Training, s.config.Data.TrainLimit = nil, Plugin{}, Defaults().Training, 0
	return nil
}

func (l Lab) describeCheckpoint(ctx context.Context, s *setup) (err error) {
	if s.config.Observer.IsGiven() {
		s.notes = append([]string{"An observer runs this model by its own means, on its own device. It gives no gradients, so nothing was trained and there is no Grad-CAM."}, s.notes...)
		return nil
	}
	if s.shipped {
		s.notes = append(s.notes, fmt.Sprintf("The weights ship with the program, and were trained from configs/%s.yaml.", s.config.Weights))
	}
	if s.origin == nil {
		s.notes = append([]string{"Nothing was trained: this run scores a checkpoint."}, s.notes...)
		return nil
	}
	trained := s.origin.Run
	r := recipe{Config: s.origin.Config, data: trained.Data.Name, test: s.wordTest()}
	r.Backbone, r.Data = s.config.Backbone, s.config.Data
	if trained.Data.Published == "" {
		r.data = fmt.Sprintf("the folder %q", r.data)
	}
	if used := trained.Data.Train + trained.Data.Validation; used != paper.TrainPictures {
		r.data = fmt.Sprintf("%d pictures of %s", used, r.data)
	}
	if slices.Contains(trained.Training.Recipe, noTeacher) {
		r.Teacher = Plugin{}
	}
	s.notes, err = l.paperNotes(ctx, r, s.data.inPaper())
	s.notes = append(s.notes, fmt.Sprintf("The training is that of the run %q, with seed %d, whose weights this run scores.", trained.Name, trained.Seed))
	return err
}

func (s *setup) trainingWarnings() []string {
	switch {
	case s.config.Trains():
		return selectionWarnings(s.config)
	case s.origin != nil:
		return selectionWarnings(s.origin.Config)
	case s.shipped, s.config.Observer.IsGiven():
		return []string{}
	}
	return append(inputWarnings(s.network, s.data), "How the checkpoint was trained is not known. If the paper's scores stand beside it, they were chosen by its architecture alone.")
}
