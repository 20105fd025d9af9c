package sdk

// GlobalPool averages each channel of an image, which gives [N, C].
func GlobalPool(x *Node) *Node { return x.Mean(1, 2).Reshape(x.Shape[0], -1) }

// AdaptivePool is PyTorch's AdaptiveAvgPool2d of a square image, whose bins may overlap.
func AdaptivePool(x *Node, bins int) *Node {
	n, side := x.Shape[0], x.Shape[1]
	if side == bins {
		return x
	}
	shares := make([]float64, bins*side)
	for bin := range bins {
		first, end := bin*side/bins, ((bin+1)*side+bins-1)/bins
		for i := first; i < end; i++ {
			shares[bin*side+i] = 1 / float64(end-first)
		}
	}
	average := x.Graph().Constant(shares, bins, side)
	return average.MatMul(average.MatMul(x.Reshape(n, side, -1)).Reshape(n, bins, side, -1))
}

// StackPatches halves an image's sides, and stacks the pixels of each 2 × 2 patch as channels, column
// by column. An odd side gets zeros at its end.
func StackPatches(x *Node) *Node {
	x = PadToMultiple(x, 2)
	n, rows, columns, channels := x.Shape[0], x.Shape[1]/2, x.Shape[2]/2, x.Shape[3]
	return x.Reshape(n, rows, 2, columns, 2, channels).Permute(0, 1, 3, 4, 2, 5).Reshape(n, rows, columns, 4*channels)
}

// PadToMultiple adds zeros below an image and to its right, until step divides its sides.
func PadToMultiple(x *Node, step int) *Node {
	height, width := plane(x)
	for i, side := range []int{height, width} {
		if side%step != 0 {
			x = x.Pad(1+i, 0, step-side%step)
		}
	}
	return x
}
