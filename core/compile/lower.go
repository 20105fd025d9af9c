package compile

import "github.com/percept-vision/percept/core/graph"

// lower simplifies a program and leaves only operations that a device has kernels for.
// The device's own rule replaces what it computes in several steps.
func lower(p graph.Program, device graph.Rule) graph.Program {
	p = simplify(p, typicalBatch)
	for _, rule := range []graph.Rule{expandNormalize, mergeRows, device, foldConstants} {
		p = p.Rewrite(graph.New(), rule)
	}
	p = fuseMulAdds(p).Rewrite(graph.New(), shrinkConstants)
	for _, roots := range []map[string]*graph.Node{p.Outputs, p.Updates} {
		for name, root := range roots {
			// A result needs a step that writes it.
			if len(storage(root).Inputs) == 0 {
				roots[name] = root.Map(graph.Identity)
			}
		}
	}
	return p
}

// expandNormalize leaves reductions and elementwise work, which fuse with their neighbours.
// The derivative asks for the same moments, so they are computed once.
func expandNormalize(_ *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
	op, ok := old.Op.(graph.Normalize)
	if !ok {
		return nil
	}
	mean, scale := op.Moments(in[0])
	return in[0].Map(graph.MulAdd, scale, mean.Mul(scale).Scale(-1))
}

// mergeRows makes one tall matrix of each sample's stack, where all of it meets the same weights or
// adds to the same gradient: a linear layer on an image is otherwise a product for each row of pixels.
func mergeRows(g *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
	op, ok := old.Op.(graph.MatMul)
	lead := len(old.Shape) - 2
	if !ok || lead < 2 {
		return nil
	}
	merged := func(s graph.Shape) graph.Shape { return graph.Shape{s[0], s[1 : lead+1].Size(), s[lead+1]} }
	a, b := in[0].Shape[:lead], in[1].Shape[:lead]
	sharesWeights := !op.TransposeA && b.Size() == 1 && a.Equal(old.Shape[:lead])
	sumsRows := op.TransposeA && !op.TransposeB && a.Equal(b) && old.Shape[:lead].Size() == 1
	if !sharesWeights && !sumsRows {
		return nil
	}
	return g.Apply(op, merged(old.Shape), in[0].Reshape(merged(in[0].Shape)...), in[1].Reshape(merged(in[1].Shape)...)).Reshape(old.Shape...)
}

// fuseMulAdds is decided here, not in each loop, so that a value that several loops recompute
// has the same bits in all of them. Max's derivative compares such values.
func fuseMulAdds(p graph.Program) graph.Program {
	uses := p.Uses()
	return p.Rewrite(graph.New(), func(g *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
		if !isMap(old, graph.Add) {
			return nil
		}
		for i, product := range old.Inputs {
			if isMap(product, graph.Mul) && uses[product] == 1 && product.Shape.Equal(old.Shape) {
				return g.Apply(graph.Map{Func: graph.MulAdd}, old.Shape, in[i].Inputs[0], in[i].Inputs[1], in[1-i])
			}
		}
		return nil
	})
}

// shrinkConstants keeps one number of a tensor that is the same everywhere.
func shrinkConstants(g *graph.Graph, old *graph.Node, _ []*graph.Node) *graph.Node {
	if value, ok := old.Uniformly(); ok {
		return g.Scalar(value).Broadcast(old.Shape...)
	}
	return nil
}

// storage is the node whose memory holds this one: a reshape has none of its own.
func storage(node *graph.Node) *graph.Node {
	for node.Op == graph.Op(graph.Reshape{}) {
		node = node.Inputs[0]
	}
	return node
}
