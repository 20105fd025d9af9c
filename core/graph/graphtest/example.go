// Package graphtest makes seeded random uses of every operation, for tests of derivatives and of
// compute adapters.
package graphtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
)

// Scale bounds the size of an example.
type Scale int

// Small examples suit finite differences. Large ones cross the edges of an adapter's blocks.
const (
	Small Scale = iota
	Large
)

// Family makes examples of one operation or pattern.
type Family struct {
	Name  string
	build func(e *Example) *graph.Node
}

// Example is a result, with values for all that it depends on.
type Example struct {
	Result *graph.Node
	// Loss weighs each element of the result differently.
	Loss *graph.Node
	// Leaves are the inputs and parameters by which the loss can be differentiated.
	Leaves  []*graph.Node
	Values  map[string][]float64
	updates map[string]*graph.Node
	graph   *graph.Graph
	random  *rand.Rand
	scale   Scale
	seed    int
	batch   int
}

// Example builds the example of a seed.
func (f Family) Example(seed int, scale Scale) *Example {
	e := &Example{Values: map[string][]float64{}, updates: map[string]*graph.Node{}, graph: graph.New(), scale: scale, seed: seed}
	e.random = rand.New(rand.NewPCG(uint64(seed), uint64(len(f.Name))))
	e.batch = e.between(1, 3)
	e.Result = f.build(e)
	leaves := e.Leaves
	weighted := e.Result.Mul(e.parameter(e.Result.Shape...))
	e.Loss, e.Leaves = weighted.MeanAll().Scale(float64(weighted.Shape.Size())), leaves
	return e
}

// WithGradients returns a program with the result and its gradients.
func (e *Example) WithGradients(t testing.TB) graph.Program {
	t.Helper()
	grads, err := autodiff.Gradients(e.Loss, e.Leaves)
	if err != nil {
		t.Fatalf("%v\n%v", e, err)
	}
	outputs := map[string]*graph.Node{"result": e.Result}
	for i, grad := range grads {
		outputs["gradient of "+Name(e.Leaves[i])] = grad
	}
	return graph.Program{Outputs: outputs, Updates: e.updates}
}

// Name returns the key of a leaf in Values.
func Name(leaf *graph.Node) string {
	if op, ok := leaf.Op.(graph.Input); ok {
		return op.Name
	}
	return leaf.Op.(graph.Variable).Name
}

func (e *Example) String() string {
	text := []string{fmt.Sprintf("seed %d:", e.seed)}
	for _, node := range graph.Ancestry(e.Result) {
		if _, constant := node.Op.(graph.Constant); !constant {
			text = append(text, fmt.Sprintf("%v %+v", node, node.Op))
		}
	}
	return strings.Join(text, "\n  ")
}

func (e *Example) between(low, high int) int { return low + e.random.IntN(high-low+1) }

func (e *Example) chance() bool { return e.random.IntN(2) == 0 }

func pick[T any](e *Example, choices ...T) T { return choices[e.random.IntN(len(choices))] }

// length is the length of an axis: often a whole number of vectors, and as often not.
func (e *Example) length(largest int) int {
	if e.scale == Small {
		return e.between(1, min(largest, 4))
	}
	return min(largest, pick(e, e.between(1, 4), 1<<e.between(1, 7), e.between(1, largest), e.between(1, largest)))
}

// shape starts with the batch, and has up to about size elements after it.
func (e *Example) shape(rank, size int) graph.Shape {
	shape := make(graph.Shape, rank)
	for _, axis := range e.random.Perm(rank - 1) {
		shape[axis+1] = e.length(max(2, min(size, 700)))
		size /= shape[axis+1]
	}
	shape[0] = e.batch
	return shape
}

// someAxes picks at least one axis.
func (e *Example) someAxes(rank int) []int {
	return slices.Sorted(slices.Values(e.random.Perm(rank)[:e.between(1, rank)]))
}

func (e *Example) input(shape ...int) *graph.Node {
	return e.leaf(e.graph.Input(fmt.Sprint("input ", len(e.Values)), shape...))
}

func (e *Example) parameter(shape ...int) *graph.Node {
	return e.leaf(e.graph.Parameter(fmt.Sprint("parameter ", len(e.Values)), graph.Init{}, shape...))
}

// operand is an input if its first axis can be the batch, and otherwise a parameter.
func (e *Example) operand(shape graph.Shape) *graph.Node {
	if shape[0] == e.batch && e.random.IntN(4) > 0 {
		return e.input(shape...)
	}
	return e.parameter(shape...)
}

func (e *Example) leaf(node *graph.Node) *graph.Node {
	values := make([]float64, node.Shape.Size())
	for i := range values {
		values[i] = float64(float32(e.random.NormFloat64()))
	}
	e.Values[Name(node)], e.Leaves = values, append(e.Leaves, node)
	return node
}
