package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/paper"
)

// Notes gives a config's notes without a step of training.
func (l Lab) Notes(ctx context.Context, config Config, open Opener) ([]string, error) {
	s, err := l.prepare(ctx, config, Sources{Data: open})
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.notes, nil
}

// Departures checks a config's plugins, and gives its notes as if it had all of its data. It builds no model.
func (l Lab) Departures(ctx context.Context, config Config) ([]string, error) {
	config, err := l.resolve(ctx, config)
	if err != nil {
		return nil, err
	}
	data := map[bool]string{false: paper.MNIST, true: paper.Fashion}[config.Data.Name == "fashion-mnist"]
	config.Data = paperRecipe(data, "", paper.Model{}).Data
	if _, ok := config.LossWeights()[hed]; !ok {
		config.Teacher = Plugin{}
	}
	return l.paperNotes(ctx, recipe{Config: config, data: data, test: allPictures}, data)
}

var OffsetWarnings = offsetWarnings

var InputWarnings = inputWarnings
