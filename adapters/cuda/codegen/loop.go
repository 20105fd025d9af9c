package codegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// rowsPerThread is as many as leave a large GPU enough blocks.
const rowsPerThread = 8

// route is how a result leaves a block.
type route int

const (
	// stored writes each element.
	stored route = iota
	// alongRow reduces a block's columns by shuffles.
	alongRow
	// downColumn reduces a thread's rows in registers, and the block's through shared memory.
	downColumn
)

// tiling divides a loop among blocks of width × height threads. Each thread takes one vector from
// each of passes rows.
type tiling struct {
	step                          *compile.Step
	outer                         compile.Nest
	rows, columns                 compile.Axis
	vector, width, height, passes int
	down, across                  int
	routes                        []route
	code
}

// loop is one kernel for a step's elementwise work, and one more if its reductions span blocks.
func loop(step *compile.Step) []Command {
	t := newTiling(step)
	out := argsOf(step.Out)
	var partials []partial
	scratch, label := 0, "elementwise"
	for i, result := range step.Loop.Results {
		if result.Reduce == nil {
			continue
		}
		label = "reduce"
		if p := t.partial(i); p.shape.Size() > out[i].Size || p.out.Summed {
			p.Arg = Arg{compile.Place{Space: Scratch, Offset: scratch}, p.shape.Size()}
			out[i], partials = p.Arg, append(partials, p)
			scratch += ceilDiv(p.Size, warp) * warp
		}
	}
	t.write()
	commands := []Command{t.launch(label, argsOf(step.In), out, t.outer.Count()*t.down*t.across, t.width*t.height)}
	if len(partials) > 0 {
		commands = append(commands, finish(partials))
	}
	return commands
}

func newTiling(step *compile.Step) *tiling {
	t := &tiling{step: step, routes: make([]route, len(step.Out))}
	t.outer, t.rows, t.columns = step.Grid()
	for i := range t.routes {
		switch operand := len(step.In) + i; {
		case t.columns.Length > 1 && t.columns.Strides[operand] == 0:
			t.routes[i] = alongRow
		case t.rows.Length > 1 && t.rows.Strides[operand] == 0:
			t.routes[i] = downColumn
		}
	}
	t.vector = vectorWidth(t.columns.Length)
	t.width = min(powerOfTwo(t.columns.Length/t.vector), blockThreads)
	if slices.Max(t.routes) != stored {
		t.width = min(t.width, warp)
	}
	t.height = max(min(powerOfTwo(t.rows.Length), blockThreads/t.width), warp/t.width)
	t.passes = min(rowsPerThread, ceilDiv(t.rows.Length, t.height))
	t.down, t.across = ceilDiv(t.rows.Length, t.height*t.passes), ceilDiv(t.columns.Length, t.width*t.vector)
	return t
}

// written returns the rows and columns that the kernel writes of a result, for each outer index.
func (t *tiling) written(result int) (rows, columns int) {
	switch t.routes[result] {
	case alongRow:
		return t.rows.Length, t.across
	case downColumn:
		return t.down, t.columns.Length
	default:
		return t.rows.Length, t.columns.Length
	}
}

func (t *tiling) partial(result int) partial {
	p := partial{out: t.step.Out[result], fold: t.fold(result)}
	for _, axis := range append(slices.Clone(t.outer), t.rows, t.columns) {
		p.shape, p.outStrides = append(p.shape, axis.Length), append(p.outStrides, axis.Strides[len(t.step.In)+result])
	}
	rows, columns := t.written(result)
	copy(p.shape[len(t.outer):], graph.Shape{rows, columns})
	return p
}

func (t *tiling) fold(result int) string {
	if reduce := t.step.Loop.Results[result].Reduce; reduce != nil {
		return foldName(*reduce)
	}
	return ""
}

// address is where a result's element goes.
func (t *tiling) address(result int, row, column string) string {
	rows, columns := t.written(result)
	return fmt.Sprintf("out%d + ((outer * %d + %s) * %d + %s)", result, rows, row, columns, column)
}

// each writes a part of the kernel for the results that take one route.
func (t *tiling) each(way route, write func(result int)) {
	for result, own := range t.routes {
		if own == way {
			write(result)
		}
	}
}

func (t *tiling) write() {
	t.line("constexpr int V = %d;", t.vector)
	t.line("const int across = blockIdx.x %% %d, down = blockIdx.x / %[1]d %% %d, outer = blockIdx.x / %d;", t.across, t.down, t.across*t.down)
	t.line("const int tx = threadIdx.x %% %d, ty = threadIdx.x / %[1]d, column = (across * %[1]d + tx) * V;", t.width)
	t.each(downColumn, func(i int) { t.line("Vec<V> y%d = splat<V>(%s::neutral());", i, t.fold(i)) })
	t.line("for (int pass = 0; pass < %d; pass++) {", t.passes)
	t.line("const int row = (down * %d + pass) * %d + ty;", t.passes, t.height)
	t.each(alongRow, func(i int) { t.line("float y%d = %s::neutral();", i, t.fold(i)) })
	t.line("if (row < %d && column < %d) {", t.rows.Length, t.columns.Length)
	t.writeVector()
	t.line("}")
	t.each(alongRow, func(i int) {
		t.line("y%d = acrossLanes<%s, %d>(y%[1]d);", i, t.fold(i), t.width)
		t.line("if (tx == 0 && row < %d) *(%s) = y%d;", t.rows.Length, t.address(i, "row", "across"), i)
	})
	t.line("}")
	t.each(downColumn, func(i int) {
		t.line("__shared__ float shared%d[%d];", i, t.vector*t.width*t.height)
		t.line("downBlock<%s, %d, %d>(y%d, shared%[4]d);", t.fold(i), t.width, t.height, i)
		t.line("if (ty == 0 && column < %d) store<V>(%s, y%d);", t.columns.Length, t.address(i, "down", "column"), i)
	})
}

// writeVector loads everything before it stores anything, since an output may replace an input.
func (t *tiling) writeVector() {
	inputs := len(t.step.In)
	value := func(number int) string {
		if number < inputs {
			return fmt.Sprintf("x%d.v[k]", number)
		}
		return fmt.Sprint("v", number)
	}
	for i := range inputs {
		offset := fmt.Sprintf("%s + row * %d", offsetText(t.outer, "outer", i), t.rows.Strides[i])
		if t.columns.Strides[i] == 0 {
			t.line("const Vec<V> x%d = splat<V>(in%[1]d[%s]);", i, offset)
		} else {
			t.line("const Vec<V> x%d = load<V>(in%[1]d + (%s + column));", i, offset)
		}
	}
	t.each(stored, func(i int) { t.line("Vec<V> y%d;", i) })
	t.line("#pragma unroll")
	t.line("for (int k = 0; k < V; k++) {")
	for i, instruction := range t.step.Loop.Instructions {
		args := make([]string, len(instruction.Args))
		for j, arg := range instruction.Args {
			args[j] = value(arg)
		}
		t.line("const float %s = map_%s(%s);", value(inputs+i), strings.ReplaceAll(instruction.Func.String(), "-", "_"), strings.Join(args, ", "))
	}
	result := func(i int) string { return value(t.step.Loop.Results[i].Value) }
	t.each(stored, func(i int) { t.line("y%d.v[k] = %s;", i, result(i)) })
	t.each(alongRow, func(i int) { t.line("y%d = %s::join(y%[1]d, %[3]s);", i, t.fold(i), result(i)) })
	t.each(downColumn, func(i int) { t.line("y%d.v[k] = %s::join(y%[1]d.v[k], %[3]s);", i, t.fold(i), result(i)) })
	t.line("}")
	t.each(stored, func(i int) { t.line("store<V>(%s, y%d);", t.address(i, "row", "column"), i) })
}
