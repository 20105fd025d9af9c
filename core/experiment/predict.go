package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Prediction is a model's answer for one file.
type Prediction struct {
	File  string `json:"file"`
	Label string `json:"label"`
	// Top holds the five likeliest classes, from the first.
	Top []Candidate `json:"top"`
	// Logits are in the order of the model's classes.
	Logits []float32 `json:"logits"`
	// Edges is where the edge map was saved.
	Edges   string       `json:"edges,omitempty"`
	GradCAM *Explanation `json:"gradcam,omitempty"`
}

// Candidate is a class with its softmax probability.
type Candidate struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
}

// Saver stores a picture that was drawn for a file, and says where.
type Saver func(file string, drawn picture.Picture) (string, error)

// PredictRequest says what to classify, and what to draw. Nothing is computed for a nil Saver.
type PredictRequest struct {
	Files          []string
	Read           func(file string) (picture.Picture, error)
	Edges, GradCAM Saver
	// Layer and Class are Grad-CAM's. They default to the final layer, and to each picture's answer.
	Layer, Class string
}

// Predict classifies files.
func (l Lab) Predict(ctx context.Context, observer ports.Observer, request PredictRequest) ([]Prediction, error) {
	explainer, err := newExplainer(observer, request)
	if err != nil {
		return nil, err
	}
	task := l.Progress.Start("Predicting", len(request.Files))
	defer task.End()
	predictions := make([]Prediction, len(request.Files))
	show := func(index int) (picture.Picture, error) {
		p, err := request.Read(request.Files[index])
		if err == nil && explainer != nil {
			explainer.keep(index, p)
		}
		return p, err
	}
	return predictions, benchmark.Respond(ctx, observer, len(predictions), request.Edges != nil, show, func(index int, response benchmark.Response) (err error) {
		file, classes := request.Files[index], observer.Classes()
		predictions[index] = Prediction{File: file, Label: classes[response.Class], Top: likeliest(response.Logits, classes), Logits: response.Logits}
		if request.Edges != nil {
			predictions[index].Edges, err = request.Edges(file, *response.Edges)
		}
		if err == nil && explainer != nil {
			predictions[index].GradCAM, err = explainer.explain(ctx, index, response.Class)
		}
		task.Advance(1)
		return err
	})
}

func likeliest(logits []float32, classes []string) []Candidate {
	const most = 5
	candidates, probability := make([]Candidate, len(logits)), benchmark.Softmax(logits)
	for class := range logits {
		candidates[class] = Candidate{classes[class], probability(class)}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return slices.Clone(candidates[:min(most, len(candidates))])
}
