package gan

import (
	"testing"

	"github.com/percept-vision/percept/core/graph"
)

func TestThePublishedNetworkHasItsParameters(t *testing.T) {
	count, variables := 0, Network{Size: 256, Channels: 3, Width: 64, Units: 4096, Published: true}.stored().Variables()
	for _, variable := range variables {
		count += variable.Shape.Size()
	}
	if count != 56_097_891 || len(variables) != 24 {
		t.Errorf("%d parameters in %d tensors", count, len(variables))
	}
}

func TestEverySizeCanBeDrawnAndJudged(t *testing.T) {
	for _, size := range []int{8, 9, 28, 32, 33, 227, 300, 1024} {
		for _, width := range []int{2, 7, 64} {
			n := Network{Size: size, Channels: 1, Width: width, Units: 5}
			if shape := n.stored().Outputs[outputLevels].Shape; !shape.Equal(graph.Shape{1, size, size, 1}) {
				t.Errorf("%+v draws %v", n, shape)
			}
			if verdict := n.discriminatorAlone().Roots()[0]; verdict.Shape.Size() != 1 {
				t.Errorf("%+v judges with %v", n, verdict.Shape)
			}
		}
	}
}
