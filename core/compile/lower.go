package compile

import "github.com/percept-vision/percept/core/graph"

// lower simplifies a program and leaves only operations that a device has kernels for.
// The device's own rule replaces what it computes in several steps.
func lower(p graph.Program, device graph.Rule) graph.Program {
	p = simplify(p)
	for _, rule := range []graph.Rule{expandNormalize, device, foldConstants} {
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
