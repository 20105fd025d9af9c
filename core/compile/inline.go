package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Limits on the instructions of an inlined expression.
const (
	longestRecomputed = 6
	longestInlined    = 24
)

// expression describes what a loop does to compute a node from tensors in memory.
type expression struct {
	reads  []*graph.Node
	length int
	costly bool
	// inlined means that the node is never stored: each loop that needs it computes it.
	inlined bool
}

// loopShape is the shape over which a node iterates, or nil if it is not a loop's work.
func loopShape(node *graph.Node) graph.Shape {
	switch node.Op.(type) {
	case graph.Map:
		return node.Shape
	case graph.Reduce:
		return node.Inputs[0].Shape
	}
	return nil
}

// findExpressions inlines an elementwise node that has one user, or that is cheaper to compute
// again than to store: a normalised tensor, say, which reads no more memory than its source.
func findExpressions(p graph.Program, nodes []*graph.Node) map[*graph.Node]*expression {
	stored, users := map[*graph.Node]bool{}, map[*graph.Node]int{}
	for _, root := range p.Roots() {
		stored[root] = true
	}
	for _, node := range nodes {
		for _, input := range distinct(node.Inputs) {
			users[input]++
			stored[input] = stored[input] || !input.Shape.Equal(loopShape(node))
		}
	}
	expressions := make(map[*graph.Node]*expression, len(nodes))
	for _, node := range nodes {
		e := &expression{length: 1}
		for _, input := range node.Inputs {
			if inner := expressions[input]; inner.inlined {
				e.reads = append(e.reads, inner.reads...)
				e.length += inner.length
				e.costly = e.costly || inner.costly
			} else {
				e.reads = append(e.reads, input)
			}
		}
		e.reads = distinct(e.reads)
		if op, ok := node.Op.(graph.Map); ok && !stored[node] {
			e.costly = e.costly || isCostly(op.Func)
			cheap := !e.costly && e.length <= longestRecomputed && len(ofShape(e.reads, node.Shape)) <= 1
			e.inlined = cheap || users[node] == 1 && e.length <= longestInlined
		}
		expressions[node] = e
	}
	return expressions
}

func isCostly(f graph.Func) bool {
	return slices.Contains([]graph.Func{graph.Div, graph.Sqrt, graph.Exp, graph.Log, graph.Sigmoid, graph.GELU, graph.GELUGrad}, f)
}

func ofShape(nodes []*graph.Node, shape graph.Shape) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node *graph.Node) bool { return !node.Shape.Equal(shape) })
}

func distinct(nodes []*graph.Node) []*graph.Node {
	sorted := slices.Clone(nodes)
	slices.SortFunc(sorted, func(a, b *graph.Node) int { return a.ID - b.ID })
	return slices.Compact(sorted)
}
