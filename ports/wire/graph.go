package wire

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// encodeProgram lists all that the program and the layers need, and returns the layers' indices.
func encodeProgram(program graph.Program, layers map[string]*graph.Node) (*wirev1.Program, map[string]uint32) {
	message, indices := &wirev1.Program{}, map[*graph.Node]uint32{}
	index := func(node *graph.Node) uint32 { return indices[node] }
	for i, node := range graph.Ancestry(slices.AppendSeq(program.Roots(), maps.Values(layers))...) {
		encoded := &wirev1.Node{Shape: toInt64s(node.Shape), Inputs: mapSlice(node.Inputs, index)}
		encodeOp(node.Op, encoded)
		message.Nodes, indices[node] = append(message.Nodes, encoded), uint32(i)
	}
	message.Outputs, message.Updates = mapValues(program.Outputs, index), mapValues(program.Updates, index)
	return message, mapValues(layers, index)
}

// decodeProgram reads what a plugin has built, which may update its own buffers and nothing else.
func decodeProgram(message *wirev1.Program, layerIndices map[string]uint32) (graph.Program, map[string]*graph.Node, error) {
	return decodeGraph(message, layerIndices, checkUpdates)
}

// decodeGraph builds the graph anew, so every node passes its operation's check.
func decodeGraph(message *wirev1.Program, layerIndices map[string]uint32, check func(graph.Program)) (program graph.Program, layers map[string]*graph.Node, err error) {
	if err := checkSize(message.GetNodes()); err != nil {
		return program, nil, err
	}
	err = graph.Try(func() {
		g, nodes := graph.New(), nodeList{}
		for i, node := range message.GetNodes() {
			op := decodeOp(node)
			if op == nil {
				graph.Fail("node %d has an operation that this version of Percept does not know: update Percept", i)
			}
			nodes = append(nodes, g.Apply(op, toInts(node.GetShape()), mapSlice(node.GetInputs(), nodes.at)...))
		}
		program = graph.Program{Outputs: mapValues(message.GetOutputs(), nodes.at), Updates: mapValues(message.GetUpdates(), nodes.at)}
		layers = mapValues(layerIndices, nodes.at)
		check(program)
	})
	if err != nil {
		return graph.Program{}, nil, fmt.Errorf("sent an invalid graph: %s", Plain(err.Error(), longestText))
	}
	return program, layers, nil
}

func checkSize(nodes []*wirev1.Node) error {
	if len(nodes) > MaxNodes {
		return fmt.Errorf("sent a graph of %d nodes, and the limit is %d", len(nodes), MaxNodes)
	}
	edges, depths := 0, make([]int, len(nodes))
	for i, node := range nodes {
		if edges += len(node.GetInputs()); edges > MaxEdges {
			return fmt.Errorf("sent a graph whose nodes have over %d inputs in all", MaxEdges)
		}
		for _, input := range node.GetInputs() {
			if int64(input) < int64(i) {
				depths[i] = max(depths[i], depths[input])
			}
		}
		if depths[i]++; depths[i] > MaxDepth {
			return fmt.Errorf("sent a graph that is over %d nodes deep", MaxDepth)
		}
	}
	return nil
}

// checkLeaves reports numbers that are none, and inputs that the host will not supply. A constant may
// be infinite, as a mask is.
func checkLeaves(roots []*graph.Node, batch int, supplied map[string]graph.Shape) error {
	for _, node := range graph.Ancestry(roots...) {
		switch op := node.Op.(type) {
		case graph.Constant:
			if slices.ContainsFunc(op.Values, math.IsNaN) {
				return fmt.Errorf("a constant of shape %v in its graph holds NaN", node.Shape)
			}
		case graph.Variable:
			if !(math.Abs(op.Init.Centre)+math.Abs(op.Init.Spread) <= math.MaxFloat32) {
				return fmt.Errorf("the variable %.200q would start as NaN or infinity", op.Name)
			}
		case graph.Input:
			want, known := supplied[op.Name]
			if op.Name == graph.NoiseInput {
				want, known = graph.Shape{batch, 2}, true
			}
			if !known {
				return fmt.Errorf("its graph reads the input %.200q, and there are only %q", op.Name, slices.Sorted(maps.Keys(supplied)))
			}
			if !node.Shape.Equal(want) {
				return fmt.Errorf("the input %q has shape %v, and must have %v", op.Name, node.Shape, want)
			}
		}
	}
	return nil
}

func checkUpdates(program graph.Program) {
	variables := program.Variables()
	for name, update := range program.Updates {
		if buffer := variables[name]; buffer == nil || buffer.Op.(graph.Variable).Trainable || !buffer.Shape.Equal(update.Shape) {
			graph.Fail("it updates %q, but reads no buffer of that name and shape %v", name, update.Shape)
		}
	}
}

type nodeList []*graph.Node

func (l nodeList) at(index uint32) *graph.Node {
	if uint64(index) >= uint64(len(l)) {
		graph.Fail("node %d is used before it is defined", index)
	}
	return l[index]
}

// checkShape reports a tensor that is missing, or that has another shape than the port sets.
func checkShape(named map[string]*graph.Node, name string, want ...int) error {
	switch node := named[name]; {
	case node == nil:
		return fmt.Errorf("its graph has no %q", name)
	case !node.Shape.Equal(want):
		return fmt.Errorf("%q has shape %v, and must have %v", name, node.Shape, want)
	}
	return nil
}
