package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
)

// transposer copies between views that are contiguous along different axes, a block at a time.
type transposer struct {
	kernels *kernels.Set
	outer   compile.Nest
	// down is contiguous where it is written, and across where it is read.
	down, across  compile.Axis
	height, width int
}

// newTransposer returns nil where the vector kernel would not help.
func newTransposer(k *kernels.Set, axes compile.Nest) *transposer {
	const fewestDown, fewestAcross, widest = 8, 4, 256
	outer, down := axes.SplitLast(2)
	at := slices.IndexFunc(outer, func(a compile.Axis) bool { return a.Strides[from] == 1 })
	if k.TransposeEight == nil || at < 0 || down.Strides[to] != 1 || down.Length < fewestDown || outer[at].Length < fewestAcross {
		return nil
	}
	t := &transposer{kernels: k, outer: slices.Concat(outer[:at], outer[at+1:]), down: down, across: outer[at]}
	t.width = evenly(t.across.Length, max(widest, partSize/t.down.Length), fewestAcross)
	t.height = evenly(down.Length, partSize/t.width, fewestDown)
	return t
}

func (t *transposer) blocks() (down, across, inPart int) {
	return ceilDiv(t.down.Length, t.height), ceilDiv(t.across.Length, t.width), max(1, partSize/(t.height*t.width))
}

func (t *transposer) parts() int {
	down, across, inPart := t.blocks()
	return ceilDiv(t.outer.Count()*down*across, inPart)
}

func (t *transposer) move(dst, src *float32, part int) {
	down, across, inPart := t.blocks()
	toStep, fromStep := t.across.Strides[to], t.down.Strides[from]
	for block := part * inPart; block < min((part+1)*inPart, t.outer.Count()*down*across); block++ {
		outer, row, column := block/(down*across), block/across%down*t.height, block%across*t.width
		t.kernels.Transpose(
			kernels.At(dst, t.outer.Offset(outer, to)+column*toStep+row), kernels.At(src, t.outer.Offset(outer, from)+row*fromStep+column),
			min(t.height, t.down.Length-row), min(t.width, t.across.Length-column), toStep, fromStep)
	}
}
