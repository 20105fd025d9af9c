package sdk

import "github.com/percept-vision/percept/core/graph"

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
