package convolve

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// longestStep is the side of the largest square of results that one tile gives. With a 5×5
// kernel that takes 64 multiplications in place of 400 (Lavin and Gray, arXiv:1509.09308).
const longestStep = 4

// winogradPoints are where the polynomials are evaluated, beside infinity. Small ones and their
// reciprocals round least.
var winogradPoints = []float64{0, 1, -1, 2, -2, 0.5, -0.5}

// unstridedTaps is the side of the kernel once each square of stride × stride pixels has become the
// channels of one pixel, which leaves a convolution with stride 1.
func (c convolution) unstridedTaps() int { return (c.kernel[2] + c.Stride[0] - 1) / c.Stride[0] }

// tileSteps lists the steps that Winograd's method could take. A tile overlaps only its neighbours.
func (c convolution) tileSteps() (steps []int) {
	taps, phases := c.unstridedTaps(), c.Stride[0]*c.Stride[1]
	square := c.Stride[0] == c.Stride[1] && c.kernel[2] == c.kernel[3]
	if !square || c.Dilation != [2]int{1, 1} || c.kernel[2] < 3 || min(c.kernel[0]/c.Groups, phases*c.kernel[1]) < fewChannels {
		return nil
	}
	for step := max(2, taps-1); step <= longestStep; step++ {
		steps = append(steps, step)
	}
	return steps
}

func (c convolution) tileCount(step int) [2]int {
	return [2]int{(c.result[1] + step - 1) / step, (c.result[2] + step - 1) / step}
}

func (c convolution) winograd(how method) factoring {
	taps, groups, outputs, count := c.unstridedTaps(), c.Groups, c.kernel[0]/c.Groups, c.tileCount(how.step)
	pixels, padding := byGroups(c.image, groups), c.Padding
	weights := startingAt(c.kernel).reshape(groups, outputs, c.kernel[1], c.kernel[2:].Size()).permute(0, 3, 1, 2)
	if c.Stride[0] > 1 {
		squares := Patches{Window: graph.Window{Stride: c.Stride, Dilation: c.Dilation}, Taps: c.Stride}
		weights = squares.unfold(startingAt(c.kernel).permute(0, 2, 3, 1), taps, taps)
		squares.Padding, padding = padding, [2]int{}
		pixels = squares.unfold(pixels, c.result[1]+taps-1, c.result[2]+taps-1)
		weights = weights.reshape(groups, outputs, taps*taps, pixels.shape()[3]).permute(0, 2, 1, 3)
	}
	image, kernel, result := winogradMatrices(taps, how.step)
	depth, points, stack := pixels.shape()[3], len(image)*len(image), c.matricesInBatch(how)
	tiles := c.image[0] / stack * count[0] * count[1]
	weights = weights.reshape(groups, taps, taps, outputs*depth)
	cut := func(matrix [][]float64, padding [2]int, m linear) linear {
		op := Tiles{Matrix: matrix, Step: how.step, Count: count, Padding: padding, Pooled: how.pooled}
		return op.transform(m).reshape(stack, groups, points, tiles, m.shape()[3])
	}
	return factoring{
		image:  cut(image, padding, pixels),
		kernel: Tiles{Matrix: kernel, Step: taps, Count: [2]int{1, 1}}.transform(weights).reshape(1, groups, points, outputs, depth),
		result: cut(result, [2]int{}, byGroups(c.result, groups)),
	}
}

// winogradMatrices derives the Toom-Cook transforms, with one row for each point.
func winogradMatrices(taps, step int) (image, kernel, result [][]float64) {
	side := step + taps - 1
	points := winogradPoints[:side-1]
	for i, point := range points {
		others := slices.Delete(slices.Clone(points), i, i+1)
		scale := 1.0
		for _, other := range others {
			scale /= point - other
		}
		image = append(image, append(withRoots(others), 0))
		kernel = append(kernel, powers(point, taps, scale))
		result = append(result, powers(point, step, 1))
	}
	// At infinity a polynomial is its leading coefficient.
	leading := func(length int) []float64 { return append(make([]float64, length-1), 1) }
	return append(image, withRoots(points)), append(kernel, leading(taps)), append(result, leading(step))
}

func powers(x float64, count int, scale float64) []float64 {
	row := make([]float64, count)
	for power := range row {
		row[power] = scale * math.Pow(x, float64(power))
	}
	return row
}

// withRoots returns the coefficients of the product of x - root, from the constant up.
func withRoots(roots []float64) []float64 {
	coefficients := []float64{1}
	for _, root := range roots {
		coefficients = slices.Insert(coefficients, 0, 0)
		for i := range len(coefficients) - 1 {
			coefficients[i] -= root * coefficients[i+1]
		}
	}
	return coefficients
}
