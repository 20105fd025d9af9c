package crossentropy

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func TestHugeLogitsDoNotOverflow(t *testing.T) {
	program, err := Plugin.Build(t.Context(), ports.LossRequest{Outputs: map[string]graph.Shape{ports.OutputLogits: {2, 3}}})
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := autodiff.Evaluate(program, map[string][]float64{ports.OutputLogits: {7, 7, 7, 5000, 0, 1000}, ports.TargetClass: {0, 2}}, nil)
	if want := (math.Log(3) + 4000) / 2; err != nil || !(math.Abs(got[ports.OutputLoss][0]-want) < 1e-9) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
