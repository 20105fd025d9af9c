package codegen

import (
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// partial is a reduction that blocks have each done their share of. A second kernel finishes it,
// in a fixed order, where atomic additions would give other bits in every run.
type partial struct {
	Arg
	shape graph.Shape
	out   compile.Operand
	// outStrides is 0 along the axes that are still to be reduced.
	outStrides []int
	fold       string
}

func foldName(op graph.Reduce) string {
	if op.Max {
		return "Max"
	}
	return "Sum"
}

// finish gives each reduction its own range of blocks in one launch.
func finish(partials []partial) Command {
	const enoughThreads = 1 << 16
	var body code
	var in, out []Arg
	blocks := 0
	for i, p := range partials {
		var kept, reduced compile.Nest
		for _, axis := range compile.NewNest(p.shape, p.shape.Strides(), p.outStrides).Merged() {
			if axis.Strides[1] == 0 {
				reduced = append(reduced, axis)
			} else {
				kept = append(kept, axis)
			}
		}
		lanes := min(warp, powerOfTwo(reduced.Count()/4), powerOfTwo(enoughThreads/kept.Count()))
		first := blocks
		blocks += blocksFor(kept.Count() * lanes)
		body.line("if (within(blockIdx.x - %d, %d)) {", first, blocks-first)
		body.line("const int o = (threadNumber() - %d) / %d, lane = threadIdx.x %% %[2]d;", first*blockThreads, lanes)
		body.line("float total = %s::neutral();", p.fold)
		body.line("for (int i = lane; i < %d && o < %d; i += %d) {", reduced.Count(), kept.Count(), lanes)
		body.line("total = %s::join(total, in%d[%s + %s]);", p.fold, i, offsetText(kept, "o", 0), offsetText(reduced, "i", 0))
		body.line("}")
		body.line("total = acrossLanes<%s, %d>(total);", p.fold, lanes)
		assign := "="
		if p.out.Summed {
			assign = "+="
		}
		body.line("if (lane == 0 && o < %d) out%d[o] %s total;", kept.Count(), i, assign)
		body.line("}")
		in, out = append(in, p.Arg), append(out, argOf(p.out))
	}
	return body.launch("finish", in, out, blocks, blockThreads)
}
