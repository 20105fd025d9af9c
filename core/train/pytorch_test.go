package train

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

type pytorchFixture struct {
	Rate      float64
	Start     []float64
	Schedules []struct {
		Schedule              Schedule
		StepsPerEpoch, Epochs int
		Rates                 []float64
	}
	Paths []struct {
		Optimizer descent.Optimizer
		Points    [][]float64
	}
}

func readFixture(t *testing.T) (f pytorchFixture) {
	if err := json.Unmarshal(rig.Must(os.ReadFile("testdata/pytorch.json"))(t), &f); err != nil || len(f.Schedules) == 0 || len(f.Paths) == 0 {
		t.Fatal("run testdata/make_pytorch.py:", err)
	}
	return f
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-10*math.Abs(b) }

func TestSchedulesEqualPyTorchs(t *testing.T) {
	f := readFixture(t)
	for _, c := range f.Schedules {
		for step, want := range c.Rates {
			if got := c.Schedule.Rate(f.Rate, step, c.StepsPerEpoch, c.Epochs); !near(got, want) {
				t.Errorf("%+v, step %d of %d: %g, want %g", c.Schedule, step, len(c.Rates), got, want)
			}
		}
	}
}

// formula is a loss that reads one output.
type formula struct {
	reads string
	of    func(x *graph.Node) *graph.Node
}

func (f formula) Build(context.Context, ports.LossRequest) (graph.Program, error) {
	return graph.Program{Outputs: map[string]*graph.Node{ports.OutputLoss: f.of(graph.New().Input(f.reads, 1, 4)).MeanAll()}}, nil
}

// bowl's logits are its parameter x. It has another parameter that cancels, and one that no loss reaches.
func bowl() graph.Program {
	g := graph.New()
	cancelled := g.Parameter("cancelled", graph.Init{}, 1, 1).Scale(0)
	return graph.Program{Outputs: map[string]*graph.Node{
		ports.OutputLogits: g.Parameter("x", graph.Init{}, 1, 4).Add(cancelled),
		"other":            g.Parameter("unreached", graph.Init{}, 1, 4),
	}}
}

func TestOptimizersEqualPyTorchs(t *testing.T) {
	f := readFixture(t)
	losses := []Loss{
		{Name: "exp", Weight: 1, Plugin: formula{ports.OutputLogits, (*graph.Node).Exp}},
		{Name: "square", Weight: 0.25, Plugin: formula{ports.OutputLogits, func(x *graph.Node) *graph.Node { return x.Mul(x).Scale(4) }}},
	}
	for _, c := range f.Paths {
		program := rig.Must(c.Optimizer.Program(rig.Must(NewObjective(t.Context(), bowl(), losses))(t).Objective))(t)
		if program.Updates["cancelled"] == nil || program.Updates["unreached"] != nil {
			t.Fatal("updates", slices.Sorted(maps.Keys(program.Updates)))
		}
		variables := map[string][]float64{}
		for name, node := range program.Variables() {
			variables[name] = make([]float64, node.Shape.Size())
		}
		copy(variables["x"], f.Start)
		for step, want := range c.Points {
			inputs := map[string][]float64{}
			for name, value := range c.Optimizer.Settings(step, f.Rate/float64(step+1)) {
				inputs[name] = []float64{value}
			}
			_, updates, err := autodiff.Evaluate(program, inputs, variables)
			if maps.Copy(variables, updates); err != nil || !slices.EqualFunc(variables["x"], want, near) {
				t.Fatalf("%+v, step %d: %v, want %v (%v)", c.Optimizer, step, variables["x"], want, err)
			}
		}
	}
}

func TestALossThatReadsAMissingOutputIsBadInput(t *testing.T) {
	_, err := NewObjective(t.Context(), bowl(), []Loss{{Name: "depth", Weight: 1, Plugin: formula{"depths", (*graph.Node).Abs}}})
	expectBadInput(t, err, `loss depth reads the output "depths"`)
}

func expectBadInput(t *testing.T, err error, want string) {
	t.Helper()
	if !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
}
