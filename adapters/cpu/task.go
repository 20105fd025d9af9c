package cpu

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// partSize is about how many elements make a piece of work worth handing to another core.
const partSize = 1 << 15

// task is a step made ready to run. Its parts write different memory, in any order.
type task struct {
	parts int
	run   func(w *worker, part int)
	// scratch and slots are what a worker must have for it.
	scratch, slots int
	// operations counts the multiplications and additions of a matrix product.
	operations int
	// turns, if set, count the samples that have added to each part of its outputs.
	turns []*gate
	// then, if set, must run after all the parts.
	then *task
}

// wantedParts is how many parts let some cores finish some work together, if none is less than least.
func wantedParts(cores, work, least int) int {
	const partsForCore = 4
	if cores == 1 {
		return 1
	}
	return max(1, min(partsForCore*cores, work/least))
}

// newTask prepares a step that some cores will share. Their number changes no result.
func newTask(k *kernels.Set, step *compile.Step, cores int) (t task, err error) {
	switch op := step.Op.(type) {
	case nil:
		t = loopTask(k, step, cores)
	case product:
		if op.isPlain() && isDeep(op.MatMul, step) {
			return deepTask(k, op.MatMul, step), nil
		}
		if op.isPlain() && isGram(op.MatMul, step) {
			return gramTask(k, op.MatMul, step.In[0], step.Out[0]), nil
		}
		if op.isPlain() && isThin(op.MatMul, step.In[0].Shape, step.In[1].Shape, step.Out[0].Shape) && !step.Out[0].Summed {
			return thinTask(k, op.MatMul, step, cores), nil
		}
		t = op.task(k, step.In, step.Out[0], cores)
	case pairUp:
		t = op.task(k.Paired, step.In[0], step.Out[0])
	case packPanels:
		t = op.task(k, step.In, step.Out[0])
	case convolve.Patches:
		t = patchesTask(k, op, step.In, step.Out[0])
	case convolve.Tiles:
		t = tilesTask(k, op, step.In, step.Out[0])
	case convolve.Depthwise:
		t = depthwiseTask(k, op.Conv, step.In, step.Out[0])
	case graph.Solve:
		t = solveTask(k, op, step.In, step.Out[0])
	case graph.Gather:
		t = gatherTask(k, op, step.In[0], step.Out[0])
	case graph.Scatter:
		t = scatterTask(k, []graph.Scatter{op}, step.In, step.Out[0], cores)
	case graph.Concat:
		t = scatterTask(k, op.Places(step.InputShapes(), step.Out[0].Shape), step.In, step.Out[0], cores)
	case graph.Random:
		t = noiseTask(k, op, step.In[0], step.Out[0])
	default:
		return t, fmt.Errorf("the CPU has no kernel for %T", op)
	}
	if slices.ContainsFunc(step.Out, func(out compile.Operand) bool { return out.Summed }) {
		for range t.parts {
			t.turns = append(t.turns, newGate())
		}
	}
	return t, nil
}

func noiseTask(k *kernels.Set, op graph.Random, keys, out compile.Operand) task {
	size := out.Shape.Size() / out.Shape[0]
	return task{parts: out.Shape[0], run: func(w *worker, row int) {
		key := w.data(keys.Place)[2*row:]
		counter, mask := op.Stream(key[0], key[1])
		k.Noise(&w.data(out.Place)[row*size], size, counter, mask)
	}}
}

func copyTask(c compile.Copy) task {
	return task{parts: ceilDiv(c.Size, partSize), run: func(w *worker, part int) {
		start := part * partSize
		copy(w.data(c.To)[start:min(start+partSize, c.Size)], w.data(c.From)[start:])
	}}
}
