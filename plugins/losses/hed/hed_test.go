package hed

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func TestValuesAndFiniteGradients(t *testing.T) {
	ordinary := []float64{0.5, 0.25, 0.75, 0.9}
	for name, c := range map[string]struct {
		options           ports.Options
		predicted, target []float64
		want              float64
	}{
		"defaults":        {nil, ordinary, []float64{1, 0, 0, 0.2}, -(2*math.Log(0.5) + math.Log(0.75*0.25)) / 3},
		"eta and balance": {ports.Options{"eta": 0.1, "balance": 3}, ordinary, []float64{1, 0, 0, 0.2}, -(2*math.Log(0.5*0.9) + 3*2*math.Log(0.75*0.25)) / 4},
		"sure and wrong":  {nil, []float64{0, 0, 1, 1}, []float64{1, 1, 0, 0}, -2 * math.Log(1e-6)},
		"no edge":         {nil, ordinary, []float64{0, 0, 0, 0}, 0},
		"nothing counts":  {nil, ordinary, []float64{0.1, 0.1, 0.1, 0.1}, 0},
	} {
		program, err := Plugin.Build(t.Context(), ports.LossRequest{Options: c.options, Outputs: map[string]graph.Shape{ports.OutputEdges: {1, 2, 2, 1}}})
		if err != nil {
			t.Fatal(err)
		}
		gradients, err := autodiff.Gradients(program.Outputs[ports.OutputLoss], []*graph.Node{program.Inputs()[ports.OutputEdges]})
		if err != nil {
			t.Fatal(err)
		}
		program.Outputs["size"] = gradients[0].Abs().MeanAll()
		got, _, err := autodiff.Evaluate(program, map[string][]float64{ports.OutputEdges: c.predicted, ports.TargetEdges: c.target}, nil)
		if err != nil || !(math.Abs(got[ports.OutputLoss][0]-c.want) < 1e-9) || !(got["size"][0] < math.Inf(1)) {
			t.Errorf("%s: got %v, %v; want a loss of %v", name, got, err, c.want)
		}
	}
}
