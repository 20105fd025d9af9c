package sdk

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// ChannelNorm is PyTorch's LayerNorm over the last axis.
func (n *Net) ChannelNorm(name string, x *Node, epsilon float64) *Node {
	return n.affine(name, x.Normalize(epsilon, -1), Channels(x))
}

// PlaneNorm is PyTorch's LayerNorm over each channel's flattened plane: it has a gain and a bias
// for each pixel.
func (n *Net) PlaneNorm(name string, x *Node, epsilon float64) *Node {
	height, width := plane(x)
	return n.affine(name, x.Normalize(epsilon, 1, 2), 1, height, width, 1)
}

// BatchNorm is PyTorch's BatchNorm2d with its default settings. Training normalises by the batch's
// moments and updates the running ones, which inference uses.
func (n *Net) BatchNorm(name string, x *Node) *Node {
	const epsilon, momentum = 1e-5, 0.1
	height, width := plane(x)
	channels, count := Channels(x), float64(x.Shape[0]*height*width)
	meanName, varianceName := name+".running_mean", name+".running_var"
	mean, variance := n.Buffer(meanName, graph.Fill(0), channels), n.Buffer(varianceName, graph.Fill(1), channels)
	n.Unused(name + ".num_batches_tracked")
	if !n.Training {
		gain, bias := n.gainAndBias(name, channels)
		gain = gain.Div(variance.Shift(epsilon).Sqrt())
		return x.Mul(gain).Add(bias.Sub(mean.Mul(gain)))
	}
	if count == 1 {
		graph.Fail("%w", ports.BadInput("%s cannot normalise a batch of one image that has shrunk to one pixel: use a larger size, or a batch size that leaves no image alone", name))
	}
	batchMean, batchVariance := x.Statistics(0, 1, 2)
	blend := func(old, batch *Node) *Node {
		return old.Scale(1 - momentum).Add(batch.Reshape(channels).Scale(momentum))
	}
	n.Update(meanName, blend(mean, batchMean))
	n.Update(varianceName, blend(variance, batchVariance.Scale(count/(count-1))))
	return n.affine(name, x.Normalize(epsilon, 0, 1, 2), channels)
}

// GroupNorm is PyTorch's GroupNorm of an image.
func (n *Net) GroupNorm(name string, x *Node, groups int, epsilon float64) *Node {
	plane(x)
	batch, channels := x.Shape[0], Channels(x)
	if groups < 1 || channels%groups != 0 {
		graph.Fail("%d groups do not divide the channels of %v", groups, x.Shape)
	}
	// A group is too narrow to fill a vector, so the image is read by channels, and only their moments are grouped.
	means, variances := x.Statistics(1, 2)
	means, variances = means.Reshape(batch, groups, -1), variances.Reshape(batch, groups, -1)
	mean := means.Mean(2)
	apart := means.Sub(mean)
	deviation := apart.Map(graph.MulAdd, apart, variances).Mean(2).Shift(epsilon).Sqrt()

	gain, bias := n.gainAndBias(name, channels)
	gain = gain.Reshape(groups, -1).Div(deviation)
	bias = bias.Reshape(groups, -1).Sub(mean.Mul(gain))
	return x.Mul(gain.Reshape(batch, 1, 1, channels)).Add(bias.Reshape(batch, 1, 1, channels))
}

func (n *Net) affine(name string, x *Node, shape ...int) *Node {
	gain, bias := n.gainAndBias(name, graph.Shape(shape).Size())
	return x.Mul(gain.Reshape(shape...)).Add(bias.Reshape(shape...))
}

func (n *Net) gainAndBias(name string, size int) (gain, bias *Node) {
	return n.Parameter(name+".weight", graph.Fill(1), size), n.Parameter(name+".bias", graph.Fill(0), size)
}
