package compile

import "github.com/percept-vision/percept/core/graph"

// Plan is a program ready for a device: steps in order, with a place for every tensor.
type Plan struct {
	// Samples is how many times each PerSample stage runs.
	Samples int
	Stages  []Stage
	// Bindings are the caller's tensors. Number i is the space FirstBinding + i.
	Bindings []Binding
	// Copies deliver the results that could not be written in place. They come last.
	Copies []Copy
	// Constants go into the Kept space before the first run.
	Constants []Literal
	// Sizes counts the elements of the spaces below FirstBinding.
	Sizes [FirstBinding]int
	// BatchShare is the part of Shared that would shrink in proportion with the batch.
	BatchShare int
}

// StageKind says when a stage runs.
type StageKind int

// The kinds of stage.
const (
	// Prepare depends only on variables that the program leaves alone. It runs when they change.
	Prepare StageKind = iota
	// Whole runs once in each run.
	Whole
	// PerSample runs once for each sample, and samples may run side by side.
	PerSample
)

// Stage is a sequence of waves. The steps of one wave do not depend on each other.
// Only the last stage and the copies change variables.
type Stage struct {
	Kind  StageKind
	Waves [][]*Step
}

// Step is one kernel's work: a Loop or, if that is nil, an Op.
type Step struct {
	Op      graph.Op
	Loop    *Loop
	In, Out []Operand
}

// Loop is fused elementwise work over Shape, to which every operand broadcasts. Its values are
// numbered: the step's inputs first, then one for each instruction.
// An output may have the same place as an input of the full shape.
type Loop struct {
	Shape        graph.Shape
	Instructions []Instruction
	// Results has one entry for each of the step's outputs.
	Results []Result
}

// Instruction applies a function to earlier values.
type Instruction struct {
	Func graph.Func
	Args []int
}

// Result stores a value, after reducing it to the output's shape if Reduce is set.
type Result struct {
	Value  int
	Reduce *graph.Reduce
}

// Operand is a tensor as one step sees it: in a PerSample stage, often one sample's part.
type Operand struct {
	Place
	Shape graph.Shape
	// Summed marks an output that sample 0 writes and the others add to, in their order.
	Summed bool
}

// Place is where a tensor starts: at Offset + sample×SampleStride of a space, in elements.
type Place struct {
	Space                Space
	Offset, SampleStride int
}

// Space is a block of memory.
type Space int

// The spaces.
const (
	// Kept lasts from run to run.
	Kept Space = iota
	// Shared lasts for one run.
	Shared
	// Private lasts for one sample of one stage. Samples that run side by side each have their own.
	Private
	FirstBinding
)

// Role says which of the caller's maps holds a tensor.
type Role string

// The roles.
const (
	Input    Role = "input"
	Variable Role = "variable"
	Output   Role = "output"
)

// Binding is a tensor that the caller supplies.
type Binding struct {
	Role    Role
	Name    string
	Shape   graph.Shape
	Written bool
	// Prepared means that the Prepare stage reads it.
	Prepared bool
}

// Copy moves Size elements.
type Copy struct {
	From, To Place
	Size     int
}

// Literal is a constant and its offset in the Kept space.
type Literal struct {
	Offset int
	Values []float32
}

// Target is what a device asks of a plan.
type Target struct {
	// Lower replaces operations with those that the device has kernels for.
	Lower graph.Rule
	// Samples is the number of parts to cut the batch into. It divides BatchSize.
	// The plan calls each part a sample.
	Samples int
	// Serial puts one step in each wave, in the order that needs least memory.
	Serial bool
}

// New plans a program.
func New(p graph.Program, target Target) (plan *Plan, err error) {
	err = graph.Try(func() {
		p = lower(p, target.Lower)
		nodes := p.Nodes()
		stages := assignStages(p, nodes, target.Samples)
		plan = placeTensors(p, stages, schedule(p, nodes, stages, target.Serial))
	})
	return plan, err
}
