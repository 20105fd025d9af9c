package codegen

import (
	"errors"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
)

// What the commands compute is checked by the adapter's conformance suite.

func TestAConvolutionIsThreeProductsWhateverTheBatch(t *testing.T) {
	for _, taps := range []int{1, 2, 5} {
		g := graph.New()
		x, kernel := g.Input("x", 40, 56, 56, 64), g.Parameter("kernel", graph.Init{}, 64, 64, taps, taps)
		loss := x.Conv(kernel, graph.Window{}).GELU().MeanAll()
		grads, err := autodiff.Gradients(loss, []*graph.Node{x, kernel})
		if err != nil {
			t.Fatal(err)
		}
		program, err := Generate(graph.Program{Outputs: map[string]*graph.Node{"x": grads[0], "kernel": grads[1]}}, 1)
		if err != nil {
			t.Fatal(err)
		}
		products := slices.DeleteFunc(slices.Concat(program.Commands...), func(c Command) bool { return c.Product == nil })
		if len(products) != 3 {
			t.Errorf("a %d×%[1]d kernel takes %d products", taps, len(products))
		}
	}
}

func TestATensorBeyondInt32NeedsParts(t *testing.T) {
	x := graph.New().Input("x", 4, 1<<15, 1)
	program := graph.Program{Outputs: map[string]*graph.Node{"y": x.MatMulT(x).Max(1)}}
	for parts, want := range map[int]error{1: ErrTooLarge, 2: ErrTooLarge, 4: nil} {
		if _, err := Generate(program, parts); !errors.Is(err, want) {
			t.Errorf("in %d parts: got %v, want %v", parts, err, want)
		}
	}
}
