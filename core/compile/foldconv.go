package compile

import "github.com/percept-vision/percept/core/graph"

// typicalBatch stands for the size of the batch outside training, so that inference rounds in the
// same way at every size.
const typicalBatch = 8

// foldConvolutions merges a 1×1 convolution into the convolution before it, by multiplying their
// kernels, where that is less work over some samples.
func foldConvolutions(p graph.Program, samples int) graph.Program {
	uses := p.Uses()
	return p.Rewrite(graph.New(), func(g *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
		if !isPointwise(old) {
			return nil
		}
		pixelAxes := []int{0, 1, 2}
		if oldFirst, _ := splitOffset(old.Inputs[0], pixelAxes); uses[old.Inputs[0]] > 1 || uses[oldFirst] > 1 {
			return nil
		}
		first, bias := splitOffset(in[0], pixelAxes)
		op, ok := first.Op.(graph.Conv)
		if !ok || op.Groups != 1 || op.Makes == graph.ConvKernel || !foldingPays(op, first, old.Shape[3], samples) {
			return nil
		}
		mix := in[1].Reshape(old.Shape[3], -1)
		var folded *graph.Node
		if op.Makes == graph.ConvResult {
			kernel := first.Inputs[1]
			kernel = mix.MatMul(kernel.Reshape(kernel.Shape[0], -1)).Reshape(kernel.Shape.With(0, old.Shape[3])...)
			folded = g.Apply(op, old.Shape, first.Inputs[0], kernel)
		} else {
			kernel := first.Inputs[0]
			rows := kernel.Permute(2, 3, 0, 1).Reshape(-1, kernel.Shape[1]).MatMulT(mix)
			kernel = rows.Reshape(kernel.Shape[2], kernel.Shape[3], kernel.Shape[0], -1).Permute(2, 3, 0, 1)
			folded = g.Apply(op, old.Shape, kernel, first.Inputs[1])
		}
		if bias != nil {
			folded = folded.Add(bias.Broadcast(1, 1, 1, first.Shape[3]).Reshape(1, -1).MatMulT(mix))
		}
		return folded
	})
}

func isPointwise(node *graph.Node) bool {
	op, ok := node.Op.(graph.Conv)
	return ok && op.Makes == graph.ConvResult && op.Groups == 1 && op.Stride == [2]int{1, 1} &&
		op.Padding == [2]int{} && node.Inputs[1].Shape[2:].Size() == 1
}

// foldingPays compares multiplications per channel between the two convolutions.
func foldingPays(op graph.Conv, first *graph.Node, outputs, samples int) bool {
	_, kernel, result := graph.ConvTensors(op, first.InputShapes(), first.Shape)
	between := first.Shape[3]
	weights, places := kernel.Size()/between, result[1]*result[2]
	apart := weights*places*between + first.Shape[1]*first.Shape[2]*between*outputs
	together := weights*places*outputs + weights*between*outputs/samples
	return together < apart
}
