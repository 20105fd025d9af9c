package sdk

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
