package codegen

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/compile"
)

// blockThreads is THREADS in the device code, and warp the threads that shuffle together.
const (
	blockThreads = 256
	warp         = 32
)

//go:embed device/*.cu
var deviceCode embed.FS

// Kernel is a function and the size of its launch. Equal kernels have equal names.
type Kernel struct {
	Name, Source    string
	Blocks, Threads int
}

// Module returns the source that defines the kernels.
func Module(kernels []*Kernel) string {
	var source strings.Builder
	// An embedded folder cannot fail to be read.
	names, _ := fs.Glob(deviceCode, "device/*.cu")
	for _, name := range names {
		text, _ := deviceCode.ReadFile(name)
		source.Write(text)
	}
	for _, kernel := range kernels {
		source.WriteString(kernel.Source)
	}
	return source.String()
}

// Widen is the kernel that turns size bytes into floats.
func Widen(size int) *Kernel {
	var body code
	body.line("if (threadNumber() < %d) out0[threadNumber()] = in0[threadNumber()];", size)
	return body.kernel("widen", fmt.Sprintf("const unsigned char* in0 /* %d */, float* out0 /* %[1]d */", size), blocksFor(size), blockThreads)
}

// code is the body of a kernel. Its parameters are in0, in1, ... and out0, out1, ...
type code struct {
	strings.Builder
	depth int
}

func (c *code) line(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(text, "}") {
		c.depth--
	}
	c.WriteString(strings.Repeat("  ", c.depth+1) + text + "\n")
	if strings.HasSuffix(text, "{") {
		c.depth++
	}
}

// launch makes the command. Each parameter's extent is noted beside it, for checkers.
func (c *code) launch(label string, in, out []Arg, blocks, threads int) Command {
	args := slices.Concat(in, out)
	overlaps := func(a Arg, others []Arg) bool {
		return slices.ContainsFunc(others, func(b Arg) bool { return a.Space == b.Space && a.Offset == b.Offset })
	}
	parameters := make([]string, len(args))
	for i, arg := range args {
		kind, name, others := "const float*", fmt.Sprint("in", i), out
		if i >= len(in) {
			kind, name, others = "float*", fmt.Sprint("out", i-len(in)), in
		}
		if !overlaps(arg, others) {
			kind += " __restrict__"
		}
		parameters[i] = fmt.Sprintf("%s %s /* %d */", kind, name, arg.Size)
	}
	return Command{Label: label, Kernel: c.kernel(label, strings.Join(parameters, ", "), blocks, threads), Args: args}
}

func (c *code) kernel(label, parameters string, blocks, threads int) *Kernel {
	definition := fmt.Sprintf("(%s) {\n%s}\n", parameters, c.String())
	name := fmt.Sprintf("%s_%.8x", label, sha256.Sum256(fmt.Append(nil, definition, blocks, threads)))
	source := fmt.Sprintf("\nextern \"C\" __global__ void __launch_bounds__(%d) %s%s", blockThreads, name, definition)
	return &Kernel{Name: name, Source: source, Blocks: blocks, Threads: threads}
}

// constants are the members of a device template's G. Threads is the number that have work.
type constants map[string]int

// call launches a template of the device code. Extra arguments follow the tensors.
func (c *code) call(template string, in, out []Arg, g constants, extra ...string) Command {
	var members, args []string
	for _, name := range slices.Sorted(maps.Keys(g)) {
		members = append(members, fmt.Sprintf("%s = %d", name, g[name]))
	}
	for i := range in {
		args = append(args, fmt.Sprint("in", i))
	}
	c.line("struct G { enum : int { %s }; };", strings.Join(members, ", "))
	c.line("%s<G>(%s);", template, strings.Join(slices.Concat(args, []string{"out0"}, extra), ", "))
	return c.launch(template, in, out, blocksFor(g["Threads"]), blockThreads)
}

// instance launches a template on a step's own tensors.
func instance(template string, step *compile.Step, g constants) Command {
	return new(code).call(template, argsOf(step.In), argsOf(step.Out), g)
}

func argsOf(operands []compile.Operand) []Arg {
	args := make([]Arg, len(operands))
	for i, operand := range operands {
		args[i] = argOf(operand)
	}
	return args
}

// offsetText is the C expression for Nest.Offset.
func offsetText(nest compile.Nest, index string, tensor int) string {
	terms, inner := []string{"0"}, 1
	for _, axis := range slices.Backward(nest) {
		if axis.Strides[tensor] != 0 {
			terms = append(terms, fmt.Sprintf("%s / %d %% %d * %d", index, inner, axis.Length, axis.Strides[tensor]))
		}
		inner *= axis.Length
	}
	return strings.Join(terms[min(1, len(terms)-1):], " + ")
}

// vectorWidth is 4 where rows of this length are whole vectors. Tensors start on cache lines, and
// a part of a batch is whole rows, so the vectors are aligned.
func vectorWidth(length int) int {
	if length%4 == 0 {
		return 4
	}
	return 1
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func blocksFor(threads int) int { return ceilDiv(threads, blockThreads) }

// powerOfTwo is the least one that reaches n.
func powerOfTwo(n int) int {
	power := 1
	for power < n {
		power *= 2
	}
	return power
}
