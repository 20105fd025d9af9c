package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// staging records which nodes treat the samples of a batch independently, and when each can run.
// Stage 0 prepares. After it, odd stages are whole and even ones run per sample, so an operation
// that couples samples, such as batch normalisation, costs one more pair of stages.
type staging struct {
	samples int
	nodes   []*graph.Node
	stage   map[*graph.Node]int
	// split is set for the nodes of per-sample stages.
	split map[*graph.Node]*graph.Split
	// stacked marks tensors whose nth part depends on no sample but the nth.
	stacked map[*graph.Node]bool
}

func stageKind(stage int) StageKind {
	switch {
	case stage == 0:
		return Prepare
	case stage%2 == 1:
		return Whole
	}
	return PerSample
}

func assignStages(p graph.Program, nodes []*graph.Node, samples int) *staging {
	s := &staging{
		samples: samples,
		nodes:   nodes,
		stage:   map[*graph.Node]int{},
		split:   map[*graph.Node]*graph.Split{},
		stacked: map[*graph.Node]bool{},
	}
	for _, root := range p.Roots() {
		s.stage[storage(root)] = 1
	}
	for _, node := range nodes {
		switch op := node.Op.(type) {
		case graph.Input:
			s.stage[node], s.stacked[node] = 1, op.Batched && s.samples > 1
		case graph.Variable:
			if p.Updates[op.Name] != nil {
				s.stage[node] = 1
			}
		default:
			s.assign(node)
		}
	}
	return s
}

// BatchSize is the greatest number of samples into which all batched inputs divide.
func BatchSize(p graph.Program) int {
	samples := 0
	for _, node := range p.Inputs() {
		if node.Op.(graph.Input).Batched {
			for length := node.Shape[0]; length > 0; {
				samples, length = length, samples%length
			}
		}
	}
	return max(samples, 1)
}

func (s *staging) assign(node *graph.Node) {
	stage := s.stage[node]
	for _, input := range node.Inputs {
		ready := s.stage[input]
		if split := s.split[input]; split != nil && split.Summed {
			ready++
		}
		stage = max(stage, ready)
	}
	split := s.splitOf(node)
	s.stacked[node] = split != nil && !split.Summed
	if split != nil && s.waitsForWeights(node, split, stage) {
		split = nil
	}
	if (split != nil) != (stageKind(stage) == PerSample) {
		stage++
	}
	s.stage[node], s.split[node] = stage, split
}

func (s *staging) splitOf(node *graph.Node) *graph.Split {
	if !slices.ContainsFunc(node.Inputs, func(input *graph.Node) bool { return s.stacked[input] }) {
		return nil
	}
	split := node.Op.Split(node.InputShapes(), node.Shape, s.samples)
	for i, input := range node.Inputs {
		if split == nil || s.stacked[input] && !split.Sliced[i] {
			return nil
		}
	}
	if split.Summed && (outweighsInputs(node) || s.isSlight(node)) {
		return nil
	}
	return split
}

// outweighsInputs finds a sum, such as the gradient of a wide linear layer, that is cheaper to make
// once from the whole batch than to read and write for each sample.
func outweighsInputs(node *graph.Node) bool {
	inputs := 0
	for _, input := range node.Inputs {
		inputs += input.Shape.Size()
	}
	return inputs < node.Shape.Size()
}

// isSlight finds a sum that is less work than the samples' taking turns at it would be.
func (s *staging) isSlight(node *graph.Node) bool {
	const slight = 1 << 11
	return !slices.ContainsFunc(node.Inputs, func(input *graph.Node) bool { return input.Shape.Size() > slight*s.samples })
}

// waitsForWeights finds work in which each sample would fetch far more of what all share, such as
// weights or their gradient, than of its own, and more than a core's cache holds.
func (s *staging) waitsForWeights(node *graph.Node, split *graph.Split, stage int) bool {
	const cached, ratio, little, much = 1 << 19, 4, 1 << 23, 1 << 26
	sizes := map[bool]int{!split.Summed: node.Shape.Size()}
	for i, input := range node.Inputs {
		sizes[split.Sliced[i]] += input.Shape.Size()
	}
	shared, own := sizes[false], sizes[true]/s.samples
	// Once samples have met, their tensors outlive a stage anyway, and one more stage costs no memory.
	samplesHaveMet := stage > 2
	affordable := max(shared, little)
	if slices.ContainsFunc(node.Inputs, func(input *graph.Node) bool { return s.stage[input] == 0 }) {
		// Where the weights are fixed, fetching them is all that the choice changes.
		affordable = max(affordable, min(shared*s.samples, much))
	}
	return shared > max(cached, ratio*own) && (samplesHaveMet || s.keptAcross(node) < affordable)
}

// keptAcross counts the elements of the batch's tensors that are made before a node, and read by it or later.
func (s *staging) keptAcross(node *graph.Node) (elements int) {
	counted := map[*graph.Node]bool{}
	for _, later := range s.nodes[slices.Index(s.nodes, node):] {
		for _, input := range later.Inputs {
			if s.stacked[input] && input.ID < node.ID && !counted[input] {
				counted[input], elements = true, elements+input.Shape.Size()
			}
		}
	}
	return elements
}
