package autodiff

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/percept-vision/percept/core/graph"
)

// Gradients adds to the loss's graph its gradient with respect to each node of wrt.
// A node that does not affect the loss gets zeros.
func Gradients(loss *graph.Node, wrt []*graph.Node) (grads []*graph.Node, err error) {
	if loss.Shape.Size() != 1 {
		return nil, fmt.Errorf("a loss is one number, not a tensor of shape %v", loss.Shape)
	}
	mistake := graph.Try(func() {
		err = salted(func(salt int) (err error) {
			grads, err = gradients(loss, wrt, salt)
			return err
		})
	})
	return grads, errors.Join(mistake, err)
}

// backward follows one differentiation. Gorgonia orders the work and sums the terms of each
// gradient; the terms themselves are built in our graph and stand in Gorgonia's as leaves.
type backward struct {
	*mirror
	active   map[*graph.Node]bool
	terms    map[*gorgonia.Node]*graph.Node
	sent     map[*graph.Node]gorgonia.Nodes
	collided bool
}

func gradients(loss *graph.Node, wrt []*graph.Node, salt int) ([]*graph.Node, error) {
	nodes := graph.Ancestry(loss)
	b := &backward{
		mirror: newMirror(salt),
		active: activeNodes(nodes, wrt),
		terms:  map[*gorgonia.Node]*graph.Node{},
		sent:   map[*graph.Node]gorgonia.Nodes{},
	}
	grads := make([]*graph.Node, len(wrt))
	var reached []int
	for i, node := range wrt {
		if b.active[node] {
			reached = append(reached, i)
		} else {
			grads[i] = loss.Graph().Full(0, node.Shape...)
		}
	}
	if len(reached) == 0 {
		return grads, nil
	}
	if err := b.mirrorActive(nodes); err != nil {
		return nil, err
	}
	targets := make(gorgonia.Nodes, len(reached))
	for i, at := range reached {
		targets[i] = b.nodes[wrt[at]]
	}
	seed := b.send(loss, loss.Graph().Full(1, loss.Shape...))
	sums, err := gorgonia.Backpropagate(gorgonia.Nodes{b.nodes[loss]}, gorgonia.Nodes{seed}, targets)
	if err != nil {
		return nil, fmt.Errorf("differentiating: %w", err)
	}
	for i, at := range reached {
		grads[at] = b.receive(wrt[at], sums[i])
	}
	if b.collided {
		return nil, errCollision
	}
	return grads, nil
}

// activeNodes finds those on a differentiable path from wrt to the last of nodes.
func activeNodes(nodes, wrt []*graph.Node) map[*graph.Node]bool {
	varies := map[*graph.Node]bool{}
	for _, node := range wrt {
		varies[node] = true
	}
	for _, node := range nodes {
		if node.PassesGradient() && slices.ContainsFunc(node.Inputs, func(n *graph.Node) bool { return varies[n] }) {
			varies[node] = true
		}
	}
	loss := nodes[len(nodes)-1]
	active := map[*graph.Node]bool{loss: varies[loss]}
	for _, node := range slices.Backward(nodes) {
		if active[node] && node.PassesGradient() {
			for _, input := range node.Inputs {
				active[input] = varies[input]
			}
		}
	}
	return active
}

func (b *backward) mirrorActive(nodes []*graph.Node) error {
	for _, node := range nodes {
		if !b.active[node] {
			continue
		}
		if !node.PassesGradient() {
			b.nodes[node] = b.input(node.Shape)
			continue
		}
		for _, input := range node.Inputs {
			if b.nodes[input] == nil {
				b.nodes[input] = b.input(input.Shape)
			}
		}
		if err := b.apply(operation{node: node, backward: b}); err != nil {
			return err
		}
	}
	return nil
}

// send hands Gorgonia one term of a node's gradient.
func (b *backward) send(to, term *graph.Node) *gorgonia.Node {
	leaf := b.input(to.Shape)
	b.terms[leaf] = term
	b.sent[to] = append(b.sent[to], leaf)
	return leaf
}

// receive rebuilds the sum that Gorgonia made for a node. Gorgonia's own additions can merge with
// unrelated ones, so it checks that exactly the terms sent have arrived.
func (b *backward) receive(node *graph.Node, sum *gorgonia.Node) *graph.Node {
	var arrived gorgonia.Nodes
	for pending := (gorgonia.Nodes{sum}); len(pending) > 0; pending = pending[1:] {
		if b.terms[pending[0]] != nil {
			arrived = append(arrived, pending[0])
		}
		for operands := b.graph.From(pending[0].ID()); operands.Next(); {
			pending = append(pending, operands.Node().(*gorgonia.Node))
		}
	}
	slices.SortFunc(arrived, func(x, y *gorgonia.Node) int { return int(x.ID() - y.ID()) })
	if !slices.Equal(arrived, b.sent[node]) {
		b.collided = true
		return node // any tensor of the right shape: the attempt is thrown away
	}
	total := b.terms[arrived[0]]
	for _, leaf := range arrived[1:] {
		total = total.Add(b.terms[leaf])
	}
	return total
}

func (op *operation) DiffWRT(inputs int) []bool {
	wanted := make([]bool, inputs)
	for i, input := range op.node.Inputs {
		wanted[i] = op.backward != nil && op.backward.active[input]
	}
	return wanted
}

func (op *operation) SymDiff(inputs gorgonia.Nodes, _, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	b := op.backward
	leaves := make(gorgonia.Nodes, len(inputs))
	for i, term := range op.definition.Derive(op.node, b.receive(op.node, grad)) {
		if input := op.node.Inputs[i]; b.active[input] {
			leaves[i] = b.send(input, term)
		}
	}
	return leaves, nil
}
