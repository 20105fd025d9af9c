package sdk

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// Attention sets out multi-head self-attention within the windows that tile an image. A sequence
// is an image of one row with one window.
type Attention struct {
	Heads int
	// Rows and Columns are the sides of a window. They divide the image's.
	Rows, Columns int
	// Biases are added to the scores, [N, windows, Heads, queries, keys], and broadcast to them.
	// Windows, and the places in one, are in reading order.
	Biases []*Node
}

// Attend takes each pixel's query, key and value side by side, [N, H, W, 3C], and gives [N, H, W, C].
func (a Attention) Attend(projected *Node) *Node {
	const parts = 3
	height, width := plane(projected)
	if min(a.Heads, a.Rows, a.Columns) < 1 || height%a.Rows != 0 || width%a.Columns != 0 || Channels(projected)%(parts*a.Heads) != 0 {
		graph.Fail("%d heads and windows of %d × %d do not divide %v", a.Heads, a.Rows, a.Columns, projected.Shape)
	}
	n, down, across, channels := projected.Shape[0], height/a.Rows, width/a.Columns, Channels(projected)/parts
	depth := channels / a.Heads
	// One copy picks a part, cuts the windows and separates the heads.
	view, shape := graph.Shape{n, down, a.Rows, across, a.Columns, parts * a.Heads, depth}.Permuted(0, 1, 3, 5, 2, 4, 6)
	shape[3] = a.Heads
	part := func(index int) *Node {
		view.Offset = index * channels
		return projected.Gather(view, shape).Reshape(n, down*across, a.Heads, a.Rows*a.Columns, depth)
	}
	scores := part(0).Scale(1 / math.Sqrt(float64(depth))).MatMulT(part(1))
	for _, bias := range a.Biases {
		scores = scores.Add(bias)
	}
	mixed := scores.Softmax(-1).MatMul(part(2))
	return mixed.Reshape(shape...).Permute(0, 1, 4, 2, 5, 3, 6).Reshape(n, height, width, channels)
}
