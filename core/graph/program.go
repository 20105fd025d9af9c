package graph

import (
	"maps"
	"slices"
)

// Program names what to compute. All its nodes belong to one graph.
type Program struct {
	Outputs map[string]*Node
	// Updates holds new values for variables, by name. Every node sees the old values.
	Updates map[string]*Node
}

// Roots lists the outputs, then the updates, each in the order of their names.
func (p Program) Roots() []*Node {
	var roots []*Node
	for _, named := range []map[string]*Node{p.Outputs, p.Updates} {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			roots = append(roots, named[name])
		}
	}
	return roots
}

// Nodes lists all that the program needs, inputs before their users.
func (p Program) Nodes() []*Node { return Ancestry(p.Roots()...) }

// Inputs returns the inputs that the program reads, by name.
func (p Program) Inputs() map[string]*Node {
	return leaves(p, func(op Input) string { return op.Name })
}

// Variables returns the variables that the program reads, by name.
func (p Program) Variables() map[string]*Node {
	return leaves(p, func(op Variable) string { return op.Name })
}

func leaves[Leaf Op](p Program, name func(Leaf) string) map[string]*Node {
	found := map[string]*Node{}
	for _, node := range p.Nodes() {
		if op, ok := node.Op.(Leaf); ok {
			found[name(op)] = node
		}
	}
	return found
}

// Ancestry lists the roots and all that they depend on, in the order in which they were made.
func Ancestry(roots ...*Node) []*Node {
	var nodes []*Node
	seen := map[*Node]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !seen[node] {
			seen[node] = true
			nodes = append(nodes, node)
			pending = append(pending, node.Inputs...)
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return a.ID - b.ID })
	return nodes
}

// Uses counts how often each node is read, by another node or as a root.
func (p Program) Uses() map[*Node]int {
	uses := map[*Node]int{}
	for _, root := range p.Roots() {
		uses[root]++
	}
	for _, node := range p.Nodes() {
		for _, input := range node.Inputs {
			uses[input]++
		}
	}
	return uses
}

// Rule gives what stands for a node in a rewritten program, or nil to copy it. Its inputs have
// been rewritten into g already.
type Rule func(g *Graph, old *Node, inputs []*Node) *Node

// Rewrite copies what the program needs into g, through the rule.
func (p Program) Rewrite(g *Graph, rule Rule) Program {
	copies := map[*Node]*Node{}
	for _, old := range p.Nodes() {
		inputs := make([]*Node, len(old.Inputs))
		for i, input := range old.Inputs {
			inputs[i] = copies[input]
		}
		node := rule(g, old, inputs)
		if node == nil {
			node = g.Apply(old.Op, old.Shape, inputs...)
		}
		if !node.Shape.Equal(old.Shape) {
			Fail("%v cannot be replaced by a tensor of shape %v", old, node.Shape)
		}
		copies[old] = node
	}
	translate := func(named map[string]*Node) map[string]*Node {
		translated := make(map[string]*Node, len(named))
		for name, old := range named {
			translated[name] = copies[old]
		}
		return translated
	}
	return Program{Outputs: translate(p.Outputs), Updates: translate(p.Updates)}
}

// Import copies a program into g and connects its inputs, by name, to nodes of g. Other inputs
// stay inputs. The copy's random numbers are independent of those already in g.
func (g *Graph) Import(p Program, connections map[string]*Node) Program {
	return p.Rewrite(g, func(g *Graph, old *Node, inputs []*Node) *Node {
		switch op := old.Op.(type) {
		case Input:
			return connections[op.Name]
		case Random:
			return g.random(old.Shape, inputs[0])
		}
		return nil
	})
}
