package compile

import (
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// buffer is the memory of one stored node.
type buffer struct {
	writer  *task
	readers []*task
	// delivered means that a final copy reads it.
	delivered bool
	place     *Place
}

type placer struct {
	*staging
	plan    *Plan
	tasks   []*task
	buffers map[*graph.Node]*buffer
	// variables holds the binding of each variable.
	variables map[string]Space
}

// placeTensors gives every tensor its memory and writes out the steps.
func placeTensors(p graph.Program, stages *staging, tasks []*task) *Plan {
	pl := &placer{
		staging:   stages,
		plan:      &Plan{Samples: stages.samples},
		tasks:     tasks,
		buffers:   map[*graph.Node]*buffer{},
		variables: map[string]Space{},
	}
	for _, t := range tasks {
		for _, read := range t.reads {
			b := pl.buffer(read)
			b.readers = append(b.readers, t)
		}
		for _, written := range t.writes {
			pl.buffer(written).writer = t
		}
	}
	arenas := newArenas()
	pl.placeLeaves(p, arenas)
	deliveries := pl.placeResults(p)
	pl.placeTemporaries(arenas)
	pl.plan.BatchShare = arenas[Shared].batchShare()
	for space, arena := range arenas {
		pl.plan.Sizes[space] = arena.size
	}
	for _, d := range deliveries {
		pl.plan.Copies = append(pl.plan.Copies, Copy{From: *pl.buffer(d.node).place, To: d.to, Size: d.node.Shape.Size()})
	}
	pl.writeSteps()
	return pl.plan
}

func (pl *placer) buffer(node *graph.Node) *buffer {
	node = storage(node)
	if pl.buffers[node] == nil {
		pl.buffers[node] = &buffer{}
	}
	return pl.buffers[node]
}

func (pl *placer) bind(binding Binding) Space {
	pl.plan.Bindings = append(pl.plan.Bindings, binding)
	return FirstBinding + Space(len(pl.plan.Bindings)-1)
}

func (pl *placer) placeLeaves(p graph.Program, arenas []*arena) {
	for _, node := range p.Nodes() {
		switch op := node.Op.(type) {
		case graph.Input:
			pl.buffer(node).place = &Place{Space: pl.bind(Binding{Role: Input, Name: op.Name, Shape: node.Shape})}
		case graph.Variable:
			b := pl.buffer(node)
			prepared := slices.ContainsFunc(b.readers, func(t *task) bool { return stageKind(t.stage) == Prepare })
			pl.variables[op.Name] = pl.bind(Binding{Role: Variable, Name: op.Name, Shape: node.Shape, Prepared: prepared})
			b.place = &Place{Space: pl.variables[op.Name]}
		case graph.Constant:
			offset := arenas[Kept].take(len(op.Values), false)
			pl.buffer(node).place = &Place{Space: Kept, Offset: offset}
			literal := Literal{offset, make([]float32, len(op.Values))}
			for i, value := range op.Values {
				literal.Values[i] = float32(value)
			}
			pl.plan.Constants = append(pl.plan.Constants, literal)
		}
	}
}

type delivery struct {
	node *graph.Node
	to   Place
}

// placeResults has results written straight into the caller's tensors, and returns the rest.
func (pl *placer) placeResults(p graph.Program) (deliveries []delivery) {
	deliver := func(node *graph.Node, to Space, direct bool) {
		pl.plan.Bindings[to-FirstBinding].Written = true
		if b := pl.buffer(node); direct && b.place == nil {
			b.place = &Place{Space: to}
		} else {
			b.delivered = true
			deliveries = append(deliveries, delivery{node, Place{Space: to}})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Outputs)) {
		node := p.Outputs[name]
		deliver(node, pl.bind(Binding{Role: Output, Name: name, Shape: node.Shape}), true)
	}
	variables := p.Variables()
	for _, name := range slices.Sorted(maps.Keys(p.Updates)) {
		node, old := p.Updates[name], variables[name]
		switch {
		case old == nil:
			deliver(node, pl.bind(Binding{Role: Variable, Name: name, Shape: node.Shape}), false)
		case !old.Shape.Equal(node.Shape):
			graph.Fail("variable %q has shape %v, and its update %v", name, old.Shape, node.Shape)
		default:
			writer := pl.buffer(node).writer
			last := writer.stage == pl.tasks[len(pl.tasks)-1].stage && stageKind(writer.stage) == Whole
			deliver(node, pl.variables[name], last && pl.canOverwrite(writer, storage(node), old))
		}
	}
	return deliveries
}

// canOverwrite reports whether a task may write a node over an old tensor of the same size:
// nothing reads the old one later, and the task itself reads it only element for element.
func (pl *placer) canOverwrite(t *task, node, old *graph.Node) bool {
	_, elementwise := node.Op.(graph.Map)
	for _, reader := range pl.buffer(old).readers {
		earlier := reader.stage < t.stage || reader.stage == t.stage && reader.wave < t.wave
		if !earlier && (reader != t || !elementwise) {
			return false
		}
	}
	return true
}

func (pl *placer) writeSteps() {
	var previous *task
	for _, t := range pl.tasks {
		if previous == nil || previous.stage != t.stage {
			pl.plan.Stages = append(pl.plan.Stages, Stage{Kind: stageKind(t.stage)})
		}
		stage := &pl.plan.Stages[len(pl.plan.Stages)-1]
		if len(stage.Waves) == 0 || previous.wave != t.wave {
			stage.Waves = append(stage.Waves, nil)
		}
		wave := &stage.Waves[len(stage.Waves)-1]
		*wave = append(*wave, pl.step(t))
		previous = t
	}
}

func (pl *placer) step(t *task) *Step {
	step, split := &Step{Loop: t.loop}, pl.split[t.members[0]]
	if t.loop == nil {
		step.Op = t.members[0].Op
	} else if split != nil {
		t.loop.Shape = t.loop.Shape.With(0, t.loop.Shape[0]/pl.samples)
	}
	for i, read := range t.reads {
		sliced := split != nil && (t.loop == nil && split.Sliced[i] || t.loop != nil && read.Shape[0] > 1)
		step.In = append(step.In, pl.operand(read, sliced))
	}
	for _, written := range t.writes {
		out := pl.operand(written, split != nil && pl.stacked[written])
		out.Summed = split != nil && !pl.stacked[written]
		step.Out = append(step.Out, out)
	}
	return step
}

func (pl *placer) operand(node *graph.Node, sliced bool) Operand {
	operand := Operand{Place: *pl.buffer(node).place, Shape: node.Shape}
	if sliced {
		operand.Shape = node.Shape.With(0, node.Shape[0]/pl.samples)
		if operand.Space != Private {
			operand.SampleStride = operand.Shape.Size()
		}
	}
	return operand
}
