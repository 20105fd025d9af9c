package convolve

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
)

// The conformance suite checks the numbers of these examples, so they must reach each method.
func TestTheWideExamplesTakeEachMethod(t *testing.T) {
	var got []method
	for _, family := range graphtest.Wide {
		program := family.Example(0, graphtest.Large).WithGradients(t)
		lowering := NewLowering(program, nil, true)
		for _, node := range program.Nodes() {
			if op, ok := node.Op.(graph.Conv); ok && op.Makes == graph.ConvResult {
				got = append(got, lowering.cheapest(geometryOf(node)))
			}
		}
	}
	if want := []method{{4, true}, {0, true}, {2, false}, {3, false}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFixedKernelHasOneMethodForEveryBatch(t *testing.T) {
	lowering := &Lowering{pools: true}
	window := graph.Window{Stride: [2]int{1, 1}, Dilation: [2]int{1, 1}, Padding: [2]int{1, 1}, Groups: 1}
	for side := 1; side < 40; side++ {
		choose := func(batch int) method {
			image := graph.Shape{batch, side, side, 256}
			return lowering.cheapest(convolution{window, image, graph.Shape{256, 256, 3, 3}, image})
		}
		if one, many := choose(1), choose(64); one != many {
			t.Errorf("side %d: %v for one image, and %v for many", side, one, many)
		}
	}
}
