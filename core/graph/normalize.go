package graph

import (
	"errors"
	"math"
	"slices"
)

// Normalize gives (x - mean) / sqrt(variance + Epsilon), with the moments taken along Axes.
// Layer, batch, group and instance normalisation differ only in the axes.
type Normalize struct {
	Axes    []int
	Epsilon float64
}

// Normalize gives the node mean 0 and variance 1 along the axes.
func (n *Node) Normalize(epsilon float64, axes ...int) *Node {
	op := Normalize{Epsilon: epsilon}
	for _, axis := range axes {
		op.Axes = append(op.Axes, n.Shape.axis(axis))
	}
	return n.graph.Apply(op, n.Shape, n)
}

// Check implements Op.
func (op Normalize) Check(in []Shape, out Shape) error {
	if len(in) != 1 || !in[0].Equal(out) {
		return errors.New("the result must have the shape of its one input")
	}
	if len(op.Axes) == 0 || slices.Min(op.Axes) < 0 || slices.Max(op.Axes) >= len(out) {
		return errors.New("needs axes of its input")
	}
	if !(op.Epsilon > 0) {
		return errors.New("epsilon must be positive")
	}
	return nil
}

// Split implements Op.
func (op Normalize) Split(in []Shape, out Shape, n int) *Split {
	if slices.Contains(op.Axes, 0) {
		return nil
	}
	return SplitAll(in, out, n)
}

// Reference implements Definition.
func (op Normalize) Reference(in []Array, out Array) {
	groups := out.Shape.Collapsed(op.Axes...)
	strides, count := groups.Strides(), float64(len(out.Data)/groups.Size())
	mean, variance := make([]float64, groups.Size()), make([]float64, groups.Size())
	for i, x := range in[0].Data {
		mean[out.Shape.Offset(i, strides)] += x / count
	}
	for i, x := range in[0].Data {
		group := out.Shape.Offset(i, strides)
		out.Data[i] = x - mean[group]
		variance[group] += out.Data[i] * out.Data[i] / count
	}
	for i := range out.Data {
		out.Data[i] /= math.Sqrt(variance[out.Shape.Offset(i, strides)] + op.Epsilon)
	}
}

// Derive implements Definition: dx = (g - mean(g) - y mean(g y)) / deviation.
func (op Normalize) Derive(node, grad *Node) []*Node {
	_, scale := op.Moments(node.Inputs[0])
	// Without its gain, the gradient has the same two sums as the gain's and the bias's own.
	if bare, gain := grad.withoutGain(op.Axes); gain != nil {
		grad, scale = bare, scale.Mul(gain)
	}
	against := scale.Scale(-1)
	slope, offset := grad.Mul(node).Mean(op.Axes...).Mul(against), grad.Mean(op.Axes...).Mul(against)
	return []*Node{grad.Map(MulAdd, scale, node.Map(MulAdd, slope, offset))}
}

// withoutGain sees the node as bare × gain, where the gain is constant along the axes. If it is not, the gain is nil.
func (n *Node) withoutGain(axes []int) (bare, gain *Node) {
	if n.Op != Op(Map{Mul}) {
		return n, nil
	}
	if bare, gain = n.Inputs[0], n.Inputs[1]; bare.Shape.Equal(n.Shape) && gain.Shape.Collapsed(axes...).Equal(gain.Shape) {
		return bare, gain
	}
	return n, nil
}

// Moments returns x's mean and 1 / sqrt(variance + Epsilon), in simpler operations.
func (op Normalize) Moments(x *Node) (mean, scale *Node) {
	mean, variance := x.Statistics(op.Axes...)
	return mean, x.graph.Scalar(1).Div(variance.Shift(op.Epsilon).Sqrt())
}

// Statistics returns the mean and the biased variance along the axes. They cost nothing beside a
// Normalize along the same axes.
func (n *Node) Statistics(axes ...int) (mean, variance *Node) {
	groups := n.Shape.Collapsed(axes...)
	within := groups.With(0, n.Shape[0])
	if within.Equal(groups) || within.Equal(n.Shape) {
		return n.statisticsTo(groups)
	}
	// Each sample is summed up while it is in the cache, and does not wait for the others.
	means, variances := n.statisticsTo(within)
	mean = means.Mean(0)
	apart := means.Sub(mean)
	return mean, apart.Map(MulAdd, apart, variances).Mean(0)
}

// statisticsTo reads the node once. Summing squares in one pass cancels badly unless they are taken
// around a value near the mean, so a sparse sample supplies one.
func (n *Node) statisticsTo(groups Shape) (mean, variance *Node) {
	const samplesPerAxis = 4
	sample := Gather{Strides: n.Shape.Strides()}
	shape := n.Shape.Clone()
	for axis := range shape {
		// Skipping along the last axis would save no memory traffic.
		if step := n.Shape[axis] / samplesPerAxis; step > 1 && axis < len(shape)-1 && groups[axis] == 1 {
			shape[axis] = samplesPerAxis
			sample.Offset += step / 2 * sample.Strides[axis]
			sample.Strides[axis] *= step
		}
	}
	pivot := n.Gather(sample, shape).meanTo(groups).Detach()
	centred := n.Sub(pivot)
	drift := centred.meanTo(groups)
	return pivot.Add(drift), centred.Mul(centred).meanTo(groups).Sub(drift.Mul(drift)).ReLU()
}
