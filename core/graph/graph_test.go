package graph

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestMistakesBecomeErrors(t *testing.T) {
	for want, build := range map[string]func(g *Graph, x *Node){
		"do not broadcast":        func(g *Graph, x *Node) { x.Add(g.Full(1, 3)) },
		"has no axis 4":           func(_ *Graph, x *Node) { x.Sum(4) },
		"as many elements":        func(_ *Graph, x *Node) { x.Reshape(5, -1) },
		"touches an element":      func(_ *Graph, x *Node) { x.Permute(0, 1, 1, 3) },
		"reaches outside":         func(_ *Graph, x *Node) { x.Gather(Gather{Offset: 1, Strides: []int{math.MaxInt}}, Shape{3}) },
		"are not all on axis":     func(_ *Graph, x *Node) { x.Slice(1, 2, 2, 2) },
		"matrices do not fit":     func(g *Graph, x *Node) { x.MatMul(g.Full(1, 5, 5)) },
		"channels and groups":     func(g *Graph, x *Node) { x.Conv(g.Full(1, 4, 3, 1, 1), Window{}) },
		"an axis is empty":        func(g *Graph, x *Node) { x.Conv(g.Full(1, 4, 6, 5, 5), Window{}) },
		"at most 17179869184":     func(g *Graph, _ *Node) { g.Full(0, 1<<31, 1<<31, 1<<31) },
		"declared in two ways":    func(g *Graph, _ *Node) { g.Input("x", 1) },
		"belongs to another":      func(_ *Graph, x *Node) { x.Add(New().Scalar(1)) },
		"epsilon must be":         func(_ *Graph, x *Node) { x.Normalize(math.NaN(), 1) },
		"a dropout rate must be":  func(_ *Graph, x *Node) { x.Dropout(1) },
		"other axes must agree":   func(g *Graph, x *Node) { x.Concat(1, g.Full(0, 2, 4, 4, 5)) },
		"one for each element":    func(g *Graph, _ *Node) { g.Constant([]float64{1, 2}, 3) },
		"takes 2 inputs, not 1":   func(_ *Graph, x *Node) { x.Map(Add) },
		"padding cannot be":       func(_ *Graph, x *Node) { x.Pad(1, -1, 1) },
		"and a kernel of 4 axes":  func(g *Graph, x *Node) { x.Conv(g.Full(1, 6, 6), Window{}) },
		"do not fit the window":   func(g *Graph, x *Node) { x.ConvTransposed(g.Full(1, 6, 1, 3, 3), Window{}, 9, 9) },
		"not an order of the axe": func(_ *Graph, x *Node) { x.Permute(1, 0) },
	} {
		g := New()
		if err := Try(func() { build(g, g.Input("x", 2, 4, 4, 6)) }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestImportedNoiseIsIndependent(t *testing.T) {
	part, g := Program{Outputs: map[string]*Node{"noise": New().Uniform(2, 3)}}, New()
	first, second := g.Import(part, nil), g.Import(part, nil)
	if first.Outputs["noise"] == second.Outputs["noise"] {
		t.Error("two imports share their random numbers")
	}
}

func TestARewrittenGraphGivesFreshNoise(t *testing.T) {
	g := New()
	copied := Program{Outputs: map[string]*Node{"noise": New().Uniform(2, 3)}}.Rewrite(g, func(*Graph, *Node, []*Node) *Node { return nil })
	if g.Uniform(2, 3) == copied.Outputs["noise"] {
		t.Error("new random numbers repeat the copied ones")
	}
}

func TestAnAxisNamedTwiceIsNormalisedOnce(t *testing.T) {
	x := New().Input("x", 2, 40, 3)
	_, once := Normalize{Axes: []int{1}, Epsilon: 1}.Moments(x)
	if _, twice := (Normalize{Axes: []int{1, 1}, Epsilon: 1}).Moments(x); twice != once {
		t.Error("the moments differ")
	}
}

func TestNoiseIsUniformAndUncorrelated(t *testing.T) {
	const n = 1 << 14
	var streams [][]float64
	for step := range uint64(3) {
		keys := make([]float32, 4)
		NoiseKeys(keys, 3407, step)
		for site := range uint32(3) {
			out := Array{Shape{2, n}, make([]float64, 2*n)}
			Random{site}.Reference([]Array{{Shape{2, 2}, []float64{float64(keys[0]), float64(keys[1]), float64(keys[2]), float64(keys[3])}}}, out)
			streams = append(streams, out.Data[:n], out.Data[n:])
		}
	}
	streams = append(streams, slices.Concat(streams[0][1:], streams[0][:1]))
	limit := 4.5 / math.Sqrt(n)
	for i, a := range streams {
		for j, b := range streams[:i+1] {
			var correlation, mean float64
			for at := range a {
				correlation += 12 * (a[at] - 0.5) * (b[at] - 0.5) / n
				mean += a[at] / n
			}
			if math.Abs(correlation-indicator(i == j)) > limit || math.Abs(mean-0.5) > limit/math.Sqrt(12) {
				t.Errorf("streams %d and %d: correlation %g, mean %g", i, j, correlation, mean)
			}
		}
	}
}
