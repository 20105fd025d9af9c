package convolve

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// TileStep is the side of the square of results that one set of products gives. With a 5×5
// kernel that takes 64 multiplications in place of 400 (Lavin and Gray, arXiv:1509.09308).
const TileStep = 4

// winogradPoints are where the polynomials are evaluated, beside infinity. Small ones and their
// reciprocals round least.
var winogradPoints = []float64{0, 1, -1, 2, -2, 0.5, -0.5}

// unstridedTaps is the side of the kernel once each square of stride × stride pixels has become the
// channels of one pixel, which leaves a convolution with stride 1.
func (c convolution) unstridedTaps() int { return (c.kernel[2] + c.Stride[0] - 1) / c.Stride[0] }

func (c convolution) suitsWinograd() bool {
	taps, phases := c.unstridedTaps(), c.Stride[0]*c.Stride[1]
	side := TileStep + taps - 1
	square := c.Stride[0] == c.Stride[1] && c.kernel[2] == c.kernel[3]
	if !square || c.Dilation != [2]int{1, 1} || c.kernel[2] < 3 || side > len(winogradPoints)+1 {
		return false
	}
	// With fewer rows than this, a product waits for its weights and not for its arithmetic.
	const fewestRows = 12
	direct := c.kernel[2:].Size() * max(c.result[1]*c.result[2], fewestRows)
	tiled := side * side * phases * max(c.tileCount()[0]*c.tileCount()[1], fewestRows)
	return min(c.kernel[0]/c.Groups, phases*c.kernel[1]) >= fewChannels && 3*tiled < 2*direct
}

func (c convolution) tileCount() [2]int {
	return [2]int{(c.result[1] + TileStep - 1) / TileStep, (c.result[2] + TileStep - 1) / TileStep}
}

func (c convolution) winograd() factoring {
	taps, groups, outputs, count := c.unstridedTaps(), c.Groups, c.kernel[0]/c.Groups, c.tileCount()
	pixels, padding := byGroups(c.image, groups), c.Padding
	weights := startingAt(c.kernel).reshape(groups, outputs, c.kernel[1], c.kernel[2:].Size()).permute(0, 3, 1, 2)
	if c.Stride[0] > 1 {
		squares := Patches{Window: graph.Window{Stride: c.Stride, Dilation: c.Dilation}, Taps: c.Stride}
		weights = squares.unfold(startingAt(c.kernel).permute(0, 2, 3, 1), taps, taps)
		squares.Padding, padding = padding, [2]int{}
		pixels = squares.unfold(pixels, c.result[1]+taps-1, c.result[2]+taps-1)
		weights = weights.reshape(groups, outputs, taps*taps, pixels.shape()[3]).permute(0, 2, 1, 3)
	}
	image, kernel, result := winogradMatrices(taps)
	depth, points, tiles := pixels.shape()[3], len(image)*len(image), count[0]*count[1]
	weights = weights.reshape(groups, taps, taps, outputs*depth)
	return factoring{
		image:  Tiles{Matrix: image, Count: count, Padding: padding}.transform(pixels).reshape(c.image[0], groups, points, tiles, depth),
		kernel: Tiles{Matrix: kernel, Count: [2]int{1, 1}}.transform(weights).reshape(1, groups, points, outputs, depth),
		result: Tiles{Matrix: result, Count: count}.transform(byGroups(c.result, groups)).reshape(c.image[0], groups, points, tiles, outputs),
		tiled:  true,
	}
}

// winogradMatrices derives the Toom-Cook transforms, with one row for each point.
func winogradMatrices(taps int) (image, kernel, result [][]float64) {
	side := TileStep + taps - 1
	points := winogradPoints[:side-1]
	for i, point := range points {
		others := slices.Delete(slices.Clone(points), i, i+1)
		scale := 1.0
		for _, other := range others {
			scale /= point - other
		}
		image = append(image, append(withRoots(others), 0))
		kernel = append(kernel, powers(point, taps, scale))
		result = append(result, powers(point, TileStep, 1))
	}
	// At infinity a polynomial is its leading coefficient.
	leading := func(length int) []float64 { return append(make([]float64, length-1), 1) }
	return append(image, withRoots(points)), append(kernel, leading(taps)), append(result, leading(TileStep))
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
