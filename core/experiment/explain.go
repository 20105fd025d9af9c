package experiment

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/heatmap"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Explanation describes a saved Grad-CAM picture.
type Explanation struct {
	File  string `json:"file"`
	Layer string `json:"layer"`
	Class string `json:"class"`
	// Peak is the map's largest value, before it was scaled. It is 0 for a blank map.
	Peak float32 `json:"peak"`
}

var errNoGradients = ports.BadInput("an observer gives no gradients, so it has no Grad-CAM")

// explainer draws the Grad-CAM that a request asks for.
type explainer struct {
	ports.Observer
	gradients ports.Explainer
	request   PredictRequest
	pictures  []picture.Picture
}

// newExplainer returns nil if none is asked for.
func newExplainer(observer ports.Observer, request PredictRequest) (*explainer, error) {
	if request.GradCAM == nil {
		if request.Layer+request.Class != "" {
			return nil, ports.BadInput("a layer and a class are for Grad-CAM: give --gradcam FOLDER too")
		}
		return nil, nil
	}
	gradients, ok := observer.(ports.Explainer)
	if !ok {
		return nil, errNoGradients
	}
	if len(gradients.Layers()) == 0 {
		return nil, ports.BadInput("the model has no layer for Grad-CAM")
	}
	if request.Class != "" && !slices.Contains(observer.Classes(), request.Class) {
		return nil, suggest.Unknown("class", request.Class, observer.Classes())
	}
	if layers := gradients.Layers(); request.Layer == "" {
		if request.Layer = ports.LayerFinal; !slices.Contains(layers, request.Layer) {
			request.Layer = layers[len(layers)-1]
		}
	}
	return &explainer{observer, gradients, request, make([]picture.Picture, len(request.Files))}, nil
}

// keep holds a file's picture until it is explained. It may be called for several at once.
func (e *explainer) keep(index int, p picture.Picture) { e.pictures[index] = p }

func (e *explainer) explain(ctx context.Context, index, class int) (*Explanation, error) {
	if e.request.Class != "" {
		class = slices.Index(e.Classes(), e.request.Class)
	}
	p := e.pictures[index]
	e.pictures[index] = picture.Picture{}
	maps, err := e.gradients.GradCAM(ctx, []picture.Picture{p}, []int{class}, e.request.Layer)
	if err != nil {
		return nil, err
	}
	file, err := e.request.GradCAM(e.request.Files[index], heatmap.Overlay(legible(p, e.Size()), maps, 0))
	return &Explanation{File: file, Layer: e.request.Layer, Class: e.Classes()[class], Peak: slices.Max(maps.Values)}, err
}

// legible keeps a picture's proportions, and brings its longer side between the model's size and a screen's.
func legible(p picture.Picture, size int) picture.Picture {
	const screen = 1024
	longer := max(p.Width, p.Height)
	wanted := max(min(longer, screen), size)
	return p.Grey().Resize(max(p.Width*wanted/longer, 1), max(p.Height*wanted/longer, 1))
}
