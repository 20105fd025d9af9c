package swin

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

const (
	window = 7
	places = window * window
	// offsets counts how far apart two places of a window can be along one axis, with sign.
	offsets = 2*window - 1
)

// attend is attention within the windows of a square image. As in torchvision, the pixels that pad it
// to whole windows take part.
func attend(net *sdk.Net, name string, x *sdk.Node, heads int, shifted bool) *sdk.Node {
	side, channels, shift := x.Shape[1], sdk.Channels(x), 0
	x = sdk.PadToMultiple(x, window)
	padded := x.Shape[1]
	attention := sdk.Attention{Heads: heads, Rows: window, Columns: window, Biases: []*sdk.Node{positionBias(net, name, heads)}}
	if shifted && padded > window {
		shift = window / 2
		attention.Biases = append(attention.Biases, seamMask(net, padded, shift))
	}
	x = attention.Attend(net.Linear(name+".qkv", roll(x, shift), 3*channels))
	x = roll(x, (padded-shift)%padded).Slice(1, 0, side, 1).Slice(2, 0, side, 1)
	return net.Linear(name+".proj", x, channels)
}

// roll moves the first rows and columns of a square image to its end.
func roll(x *sdk.Node, count int) *sdk.Node {
	if count == 0 {
		return x
	}
	for _, axis := range []int{1, 2} {
		x = x.Slice(axis, count, x.Shape[axis]-count, 1).Concat(axis, x.Slice(axis, 0, count, 1))
	}
	return x
}

// seamMask keeps apart the pixels of a window that only the roll made neighbours.
func seamMask(net *sdk.Net, side, shift int) *sdk.Node {
	const penalty = 100
	wrapped := make([]float64, side)
	for i := side - shift; i < side; i++ {
		wrapped[i] = 1
	}
	count := side / window
	rows, columns := net.Constant(wrapped, count, 1, window, 1), net.Constant(wrapped, 1, count, 1, window)
	regions := rows.Scale(2).Add(columns)
	return regions.Reshape(1, -1, 1, places, 1).Equal(regions.Reshape(1, -1, 1, 1, places)).Shift(-1).Scale(penalty)
}

// positionBias gives each head a learnt score for the offset between two places. Two small one-hot
// products look it up, by rows and then by columns.
func positionBias(net *sdk.Net, name string, heads int) *sdk.Node {
	oneHot := make([]float64, places*offsets)
	for pair := range places {
		oneHot[pair*offsets+offset(pair/window, pair%window)] = 1
	}
	pick := net.Constant(oneHot, places, offsets)
	table := net.Parameter(name+".relative_position_bias_table", graph.Normal(0.02), offsets*offsets, heads)
	net.Companion(name+".relative_position_index", positionIndex())
	byRows := pick.MatMul(table.Reshape(offsets, -1)).Reshape(places, offsets, heads)
	return pick.MatMul(byRows).Reshape(window, window, window, window, heads).Permute(4, 0, 2, 1, 3).Reshape(heads, places, places)
}

// positionIndex is torchvision's form of the same look-up: the table's row for each query and key.
func positionIndex() ports.Array {
	index := ports.Array{Shape: graph.Shape{places * places}}
	for query := range places {
		for key := range places {
			index.Values = append(index.Values, float32(offset(query/window, key/window)*offsets+offset(query%window, key%window)))
		}
	}
	return index
}

func offset(query, key int) int { return query - key + window - 1 }
