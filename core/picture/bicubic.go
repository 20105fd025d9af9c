package picture

import (
	"math"
	"sync/atomic"

	"github.com/percept-vision/percept/core/graph"
)

// fractionBits is the precision of Pillow's fixed-point weights.
const fractionBits = 22

// window holds the weights that make one output sample from the inputs that begin at first.
type window struct {
	first   int
	weights []int32
}

// filter resamples one axis from inputs samples to len(windows).
type filter struct {
	inputs  int
	windows []window
}

// recentFilters is a direct-mapped cache, so a folder with pictures of every size cannot grow it.
var recentFilters [61]atomic.Pointer[filter]

func bicubicWindows(inputs, outputs int) []window {
	slot := &recentFilters[(inputs*31+outputs)%len(recentFilters)]
	found := slot.Load()
	if found == nil || found.inputs != inputs || len(found.windows) != outputs {
		found = newFilter(inputs, outputs)
		slot.Store(found)
	}
	return found.windows
}

// bicubicMatrix is a constant [outputs, inputs] with some function of each weight.
func bicubicMatrix(g *graph.Graph, inputs, outputs int, of func(weight int32) float64) *graph.Node {
	matrix := make([]float64, outputs*inputs)
	for i, w := range bicubicWindows(inputs, outputs) {
		for j, weight := range w.weights {
			matrix[i*inputs+w.first+j] = of(weight)
		}
	}
	return g.Constant(matrix, outputs, inputs)
}

// newFilter follows Pillow's order of operations. Here and in cubic, float64() around a product
// stops the compiler from fusing it with a sum, which would round differently on some processors.
func newFilter(inputs, outputs int) *filter {
	scale := float64(inputs) / float64(outputs)
	stretch := max(scale, 1) // shrinking widens the kernel, against aliasing
	support := 2 * stretch
	windows := make([]window, outputs)
	var exact []float64
	for i := range windows {
		centre := float64((float64(i) + 0.5) * scale)
		first, end := max(int(centre-support+0.5), 0), min(int(centre+support+0.5), inputs)
		sum := 0.0
		exact = exact[:0]
		for x := first; x < end; x++ {
			weight := cubic(float64((float64(x) - centre + 0.5) * (1 / stretch)))
			exact = append(exact, weight)
			sum += weight
		}
		windows[i] = window{first, make([]int32, len(exact))}
		for j, weight := range exact {
			windows[i].weights[j] = int32(math.Round(weight / sum * (1 << fractionBits)))
		}
	}
	return &filter{inputs, windows}
}

// cubic is Keys' kernel with a = -1/2.
func cubic(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return float64((float64(1.5*x)-2.5)*x*x) + 1
	case x < 2:
		return (float64((float64((x-5)*x)+8)*x) - 4) * -0.5
	}
	return 0
}
