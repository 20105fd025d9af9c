package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Prediction is a model's answer for one file.
type Prediction struct {
	File  string `json:"file"`
	Label string `json:"label"`
	// Logits are in the order of the model's classes.
	Logits []float32 `json:"logits"`
	// Edges is where the edge map was saved.
	Edges string `json:"edges,omitempty"`
}

// EdgeSaver stores the edge map of a file, and says where.
type EdgeSaver func(file string, edges picture.Picture) (string, error)

// Predict classifies the pictures that read gives for the files. Edge maps are computed only if
// there is a saver.
func (l Lab) Predict(ctx context.Context, observer ports.Observer, files []string, read func(string) (picture.Picture, error), save EdgeSaver) ([]Prediction, error) {
	task := l.Progress.Start("Predicting", len(files))
	defer task.End()
	predictions := make([]Prediction, len(files))
	show := func(index int) (picture.Picture, error) { return read(files[index]) }
	return predictions, benchmark.Respond(ctx, observer, len(files), save != nil, show, func(index int, response benchmark.Response) (err error) {
		predictions[index] = Prediction{File: files[index], Label: observer.Classes()[response.Class], Logits: response.Logits}
		if save != nil {
			predictions[index].Edges, err = save(files[index], *response.Edges)
		}
		task.Advance(1)
		return err
	})
}
