package cpu

import (
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// assembler turns a loop's instructions into kernel calls, and gives its values registers.
type assembler struct {
	*loop
	step *compile.Step
	// location is where each value's tile is, once it has one.
	location map[int]ref
	// pending counts the reads of each value that are still to come.
	pending   []int
	temporary map[int]bool
	free      []int
}

func assemble(l *loop, step *compile.Step) {
	inputs, code := len(step.In), step.Loop
	a := &assembler{loop: l, step: step, location: map[int]ref{}, temporary: map[int]bool{}}
	a.pending = make([]int, inputs+len(code.Instructions))
	outputs := map[int][]int{}
	for _, instruction := range code.Instructions {
		for _, arg := range instruction.Args {
			a.pending[arg]++
		}
	}
	for i, result := range code.Results {
		a.pending[result.Value]++
		outputs[result.Value] = append(outputs[result.Value], i)
	}
	// Outputs that share memory with an input which is still needed are stored last.
	var deferred []int
	for value := range a.pending {
		results := outputs[value]
		if value >= inputs {
			results = a.compute(value, code.Instructions[value-inputs], results)
		}
		for _, i := range results {
			if code.Results[i].Reduce == nil {
				deferred = append(deferred, i)
			} else {
				source := a.read(value)
				a.reduce(i, source, nil)
				a.release(value)
			}
		}
	}
	for _, i := range deferred {
		a.emit(graph.Identity, a.operand(inputs+i), a.read(code.Results[i].Value))
	}
}

// compute emits one instruction, and returns those of its results that it has not dealt with.
func (a *assembler) compute(value int, instruction compile.Instruction, results []int) []int {
	args := make([]ref, len(instruction.Args))
	for i, arg := range instruction.Args {
		args[i] = a.read(arg)
	}
	for _, arg := range instruction.Args {
		a.release(arg)
	}
	if len(results) == 1 && a.pending[value] == 1 && instruction.Func == graph.Mul {
		if reduce := a.step.Loop.Results[results[0]].Reduce; reduce != nil && !reduce.Max {
			a.reduce(results[0], args[0], &args[1])
			return nil
		}
	}
	for at, i := range results {
		if a.step.Loop.Results[i].Reduce == nil && !a.overwritesNeeded(a.step.Out[i]) {
			a.location[value] = a.operand(len(a.step.In) + i)
			a.emit(instruction.Func, a.location[value], args...)
			a.pending[value]--
			return append(results[:at:at], results[at+1:]...)
		}
	}
	a.emit(instruction.Func, a.takeTemporary(value), args...)
	return results
}

func (a *assembler) overwritesNeeded(out compile.Operand) bool {
	for value, in := range a.step.In {
		if in.Place == out.Place && a.pending[value] > 0 {
			return true
		}
	}
	return false
}

// reduce folds x, or x times y, into an output.
func (a *assembler) reduce(result int, x ref, y *ref) {
	op, out := *a.step.Loop.Results[result].Reduce, len(a.step.In)+result
	combine, _ := op.Combiner()
	total, reach, r := a.operand(out), a.reach(out), reduction{out, neutralOf(op)}
	if reach == perColumn {
		total = ref{slot: a.newRegister()}
		a.sums = append(a.sums, columnFold{r, a.kernels.Map[combine], total.slot, a.newRegister()})
	} else {
		a.reductions = append(a.reductions, r)
	}
	if reach == perNeither || reach == perRow {
		step := loopStep{fold: a.kernels.RowSum, to: total, a: x, b: x}
		if y != nil {
			step.fold, step.b = a.kernels.RowDot, *y
		} else if op.Max {
			step.fold = a.kernels.RowMax
		}
		a.steps = append(a.steps, step)
		return
	}
	if y != nil {
		a.emit(graph.MulAdd, total, x, *y, total)
	} else {
		a.emit(combine, total, total, x)
	}
}

// read returns a value's tile, and on first use expands an input that is broadcast.
func (a *assembler) read(value int) ref {
	if location, ok := a.location[value]; ok {
		return location
	}
	location := a.operand(value)
	switch reach := a.reach(value); {
	case reach == perRow:
		location = a.takeTemporary(value)
		a.steps = append(a.steps, loopStep{spread: true, to: location, a: a.operand(value)})
	case reach == perNeither:
		location = ref{slot: a.newRegister()}
		a.fixed = append(a.fixed, transfer{location.slot, value})
	case reach == perColumn && a.tileRows > 1:
		location = ref{slot: a.newRegister()}
		a.repeated = append(a.repeated, transfer{location.slot, value})
	}
	a.location[value] = location
	return location
}

func (a *assembler) operand(slot int) ref { return ref{slot, a.rows.Strides[slot]} }

func (a *assembler) emit(f graph.Func, to ref, args ...ref) {
	args = append(args[:len(args):len(args)], args[0], args[0])
	a.steps = append(a.steps, loopStep{apply: a.kernels.Map[f], to: to, a: args[0], b: args[1], c: args[2]})
}

func (a *assembler) newRegister() int {
	a.registers++
	return len(a.operands) + a.registers - 1
}

func (a *assembler) takeTemporary(value int) ref {
	if len(a.free) == 0 {
		a.free = append(a.free, a.newRegister())
	}
	last := len(a.free) - 1
	a.location[value], a.temporary[value], a.free = ref{slot: a.free[last]}, true, a.free[:last]
	return a.location[value]
}

func (a *assembler) release(value int) {
	if a.pending[value]--; a.pending[value] == 0 && a.temporary[value] {
		a.free = append(a.free, a.location[value].slot)
	}
}
