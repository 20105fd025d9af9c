package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// mostLoopMembers bounds the tensors that one loop streams at once.
const mostLoopMembers = 12

// task is a step whose tensors have no places yet.
type task struct {
	stage, wave int
	// members are the nodes computed: one, or those of a loop.
	members       []*graph.Node
	reads, writes []*graph.Node
	loop          *Loop
}

type scheduler struct {
	*staging
	serial      bool
	expressions map[*graph.Node]*expression
	readers     map[*graph.Node][]*graph.Node
	taskOf      map[*graph.Node]*task
	roots       map[*graph.Node]bool
}

// schedule groups nodes into tasks, and orders those by stage and wave. A sample's tasks keep the
// order in which the model was written, where each tends to read what the last left in the cache.
func schedule(p graph.Program, nodes []*graph.Node, stages *staging, serial bool) []*task {
	s := &scheduler{
		staging:     stages,
		serial:      serial,
		expressions: findExpressions(p, nodes),
		readers:     map[*graph.Node][]*graph.Node{},
		taskOf:      map[*graph.Node]*task{},
		roots:       map[*graph.Node]bool{},
	}
	for _, root := range p.Roots() {
		s.roots[root] = true
	}
	var computed []*graph.Node
	for _, node := range nodes {
		if e := s.expressions[node]; len(node.Inputs) > 0 && !e.inlined {
			for _, read := range e.reads {
				s.readers[read] = append(s.readers[read], node)
			}
			if storage(node) == node {
				computed = append(computed, node)
			}
		}
	}
	slices.SortStableFunc(computed, func(a, b *graph.Node) int { return s.stage[a] - s.stage[b] })
	var tasks []*task
	for _, node := range computed {
		if s.taskOf[node] == nil {
			tasks = append(tasks, s.open(node, len(tasks)))
		}
	}
	slices.SortStableFunc(tasks, func(a, b *task) int {
		if a.stage != b.stage {
			return a.stage - b.stage
		}
		return a.wave - b.wave
	})
	return tasks
}

func (s *scheduler) open(node *graph.Node, position int) *task {
	t := &task{stage: s.stage[node], members: []*graph.Node{node}, reads: node.Inputs, writes: []*graph.Node{node}}
	s.taskOf[node] = t
	if shape := loopShape(node); shape != nil {
		s.absorb(t, shape)
		s.buildLoop(t, shape)
	}
	// Prepared side by side, every weight's intermediate forms would be in memory at once.
	if s.serial || stageKind(t.stage) != Whole {
		t.wave = position
		return t
	}
	for _, read := range t.reads {
		if source := s.taskOf[storage(read)]; source != nil && source.stage == t.stage {
			t.wave = max(t.wave, source.wave+1)
		}
	}
	return t
}

// absorb adds to a loop all that is ready to run and shares a full-sized tensor with it.
func (s *scheduler) absorb(t *task, shape graph.Shape) {
	for next := 0; next < len(t.members); next++ {
		member := t.members[next]
		for _, shared := range ofShape(append([]*graph.Node{member}, s.expressions[member].reads...), shape) {
			for _, candidate := range s.readers[shared] {
				if len(t.members) < mostLoopMembers && s.canJoin(t, shape, candidate) {
					s.taskOf[candidate] = t
					t.members = append(t.members, candidate)
				}
			}
		}
	}
}

func (s *scheduler) canJoin(t *task, shape graph.Shape, node *graph.Node) bool {
	if s.taskOf[node] != nil || s.stage[node] != t.stage || !loopShape(node).Equal(shape) {
		return false
	}
	for _, read := range s.expressions[node].reads {
		source := storage(read)
		_, elementwise := read.Op.(graph.Map)
		if len(source.Inputs) > 0 && s.taskOf[source] == nil || s.taskOf[source] == t && !elementwise {
			return false
		}
	}
	return true
}

// buildLoop writes the instructions for a task's members, and finds which of them others read.
func (s *scheduler) buildLoop(t *task, shape graph.Shape) {
	t.loop, t.reads, t.writes = &Loop{Shape: shape}, nil, nil
	values := map[*graph.Node]int{}
	for _, member := range t.members {
		for _, read := range s.expressions[member].reads {
			if _, known := values[read]; !known && s.taskOf[read] != t {
				values[read] = len(t.reads)
				t.reads = append(t.reads, read)
			}
		}
	}
	var value func(node *graph.Node) int
	value = func(node *graph.Node) int {
		if _, known := values[node]; !known {
			instruction := Instruction{Func: node.Op.(graph.Map).Func}
			for _, input := range node.Inputs {
				instruction.Args = append(instruction.Args, value(input))
			}
			values[node] = len(t.reads) + len(t.loop.Instructions)
			t.loop.Instructions = append(t.loop.Instructions, instruction)
		}
		return values[node]
	}
	for _, member := range t.members {
		var result Result
		if reduce, ok := member.Op.(graph.Reduce); ok {
			result = Result{Value: value(member.Inputs[0]), Reduce: &reduce}
		} else {
			result = Result{Value: value(member)}
		}
		if s.roots[member] || slices.ContainsFunc(s.readers[member], func(n *graph.Node) bool { return s.taskOf[n] != t }) {
			t.loop.Results = append(t.loop.Results, result)
			t.writes = append(t.writes, member)
		}
	}
}
