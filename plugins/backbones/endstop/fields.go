package endstop

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
)

// A plane is [N, side, side], and covers the whole image at one of three spacings. Every length is
// in pixels of the input.
const (
	pixel  = 1
	cell   = 4
	coarse = 8
)

func asImage(plane *sdk.Node) *sdk.Node { return plane.Reshape(append(plane.Shape.Clone(), 1)...) }

// slopes filters with the derivatives of a Gaussian of one pixel. Filters that overhang the image
// are silent, since every line would end at its border.
func (m model) slopes(plane *sdk.Node) (dx, dy *sdk.Node) {
	const reach = 3
	var smooth, slope []float64
	for tap := -reach; tap <= reach; tap++ {
		weight := math.Exp(-float64(tap*tap)/2) / math.Sqrt(2*math.Pi)
		smooth, slope = append(smooth, weight), append(slope, float64(tap)*weight)
	}
	filter := func(down, across []float64) *sdk.Node {
		x := asImage(plane).Conv(m.Constant(down, 1, 1, len(down), 1), graph.Window{Padding: [2]int{reach, 0}})
		return x.Conv(m.Constant(across, 1, 1, 1, len(across)), graph.Window{Padding: [2]int{0, reach}}).Reshape(plane.Shape...)
	}
	inside := m.Scalar(float64(m.Size/2 - reach)).Greater(m.places(m.Size).Abs())
	inside = inside.Mul(inside.Reshape(1, 1, m.Size))
	return filter(smooth, slope).Mul(inside), filter(slope, smooth).Mul(inside)
}

// pool averages a plane under a Gaussian field around each point of a grid.
func (m model) pool(plane *sdk.Node, spacing int, deviation float64) *sdk.Node {
	weights := m.fields(m.places(m.Size/spacing), plane.Shape[1], deviation)
	return weights.MatMul(plane).MatMulT(weights)
}

// enlarge interpolates a plane to every pixel.
func (m model) enlarge(plane *sdk.Node) *sdk.Node {
	return m.pool(plane, pixel, 0.45*float64(m.Size/plane.Shape[1]))
}

// places lists where the points of a side lie, from the middle of the image: [1, count, 1].
func (m model) places(count int) *sdk.Node {
	places := make([]float64, count)
	for i := range places {
		places[i] = ((float64(i)+0.5)/float64(count) - 0.5) * float64(m.Size)
	}
	return m.Constant(places, 1, count, 1)
}

// fields has a row for each centre: its weights for the points of a side, which add up to 1.
func (m model) fields(centres *sdk.Node, points int, deviation float64) *sdk.Node {
	// Tails are cut before they turn subnormal, which is slow.
	const tail = 1e-6
	apart := centres.Sub(m.places(points).Reshape(1, 1, points)).Scale(1 / deviation)
	weights := squared(apart).Scale(-0.5).Exp().Shift(-tail).ReLU()
	return weights.Div(weights.Sum(2).Shift(tail))
}

func squared(x *sdk.Node) *sdk.Node { return x.Mul(x) }

// length is never 0, so it can divide.
func length(x, y *sdk.Node) *sdk.Node { return squared(x).Add(squared(y)).Shift(1e-30).Sqrt() }
