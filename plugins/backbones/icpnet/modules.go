package icpnet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
)

// The three layers of a stage are named after those of the cortex.
const (
	granular      = "g"
	supragranular = "sg"
	infragranular = "ig"
)

type depthwise struct{ kernel, dilation int }

// layers lists the separable convolutions of each layer.
var layers = map[string][]depthwise{
	"s1_g": {{5, 1}, {3, 2}}, "s1_sg": {{4, 2}}, "s1_ig": {{4, 2}},
	"s2_g": {{6, 2}}, "s2_sg": {{7, 2}, {3, 6}}, "s2_ig": {{7, 2}},
	"s3_g": {{7, 3}}, "s3_sg": {{9, 3}, {3, 12}}, "s3_ig": {{9, 3}},
	"s4_g": {{7, 3}}, "s4_sg": {{9, 3}, {3, 12}}, "s4_ig": {{9, 3}},
}

// plainLayers have no residual branch.
var plainLayers = []string{"s1_ig", "s2_g", "s3_g", "s4_g"}

func (m model) layer(stage int, kind string, x *sdk.Node) *sdk.Node {
	name, channels := fmt.Sprintf("s%d_%s", stage, kind), sdk.Channels(x)
	convs := layers[name]
	if slices.Contains(plainLayers, name) {
		return m.separable(name+".dw_1", x, channels, convs[0])
	}
	y := x
	for i, conv := range convs {
		out := channels
		if i == len(convs)-1 {
			out *= 2
		}
		y = m.separable(fmt.Sprint(name, ".dw_", i+1), y, out, conv)
	}
	return x.Add(m.Conv(name+".pwconv", y, sdk.Conv{Out: channels}).Dropout(m.Dropout))
}

func (m model) separable(name string, x *sdk.Node, out int, conv depthwise) *sdk.Node {
	if !m.RFSize {
		conv = depthwise{kernel: 3, dilation: 1}
	}
	channels := sdk.Channels(x)
	x = m.Conv(name+".conv_1", x, sdk.Conv{Out: channels, Kernel: conv.kernel, Dilation: conv.dilation, Groups: channels})
	x = m.norm(name+".LN_1", x).GELU()
	return m.norm(name+".LN_2", m.Conv(name+".conv_2", x, sdk.Conv{Out: out}))
}

func (m model) norm(name string, x *sdk.Node) *sdk.Node { return m.PlaneNorm(name, x, 1e-5) }

// mergePatches halves the sides and doubles the channels.
func (m model) mergePatches(name string, x *sdk.Node) *sdk.Node {
	return m.Conv(name+".reduction", m.norm(name+".layernorm", sdk.StackPatches(x)), sdk.Conv{Out: 2 * sdk.Channels(x)})
}

// feedback brings a stage's output to the shape of the stage before it. Without feedback it is nil.
func (m model) feedback(name string, x *sdk.Node) *sdk.Node {
	if !m.Feedback {
		return nil
	}
	channels := sdk.Channels(x)
	x = m.ConvTransposed(name+".upsample", x, sdk.Conv{Out: channels, Kernel: 3, Stride: 2})
	return m.norm(name+".LN_1", m.Conv(name+".conv_alignment", x, sdk.Conv{Out: channels / 2}))
}

// attend is the feature interaction attention module: it gates low by channel, adds high, and
// gates the sum by position.
func (m model) attend(name string, low, high *sdk.Node) *sdk.Node {
	if !m.FIAM {
		return add(low, high)
	}
	channels := sdk.Channels(low)
	var byChannel, byPosition *sdk.Node
	for _, pooled := range []*sdk.Node{low.Mean(1, 2), low.Max(1, 2)} {
		hidden := m.Conv(name+".conv1", pooled, sdk.Conv{Out: 4 * channels}).GELU()
		byChannel = add(byChannel, m.Conv(name+".conv2", hidden, sdk.Conv{Out: channels}))
	}
	x := add(byChannel.Sigmoid().Mul(low), high)
	maps := x.Max(3).Concat(3, x.Mean(3))
	for _, bar := range []struct {
		name          string
		rows, columns int
	}{{"hor_1", 3, 7}, {"hor_2", 5, 13}, {"ver_1", 7, 3}, {"ver_2", 13, 5}} {
		byPosition = add(byPosition, m.Conv(name+".conv_"+bar.name, maps, sdk.Conv{Out: 1, Kernel: bar.rows, KernelColumns: bar.columns}))
	}
	return shuffle(x.Mul(byPosition.Sigmoid().Shift(1)))
}

// fuseEdges is the edge fusion module.
func (m model) fuseEdges(name string, fine, coarse *sdk.Node) *sdk.Node {
	project := func(name string, x *sdk.Node) *sdk.Node {
		return m.norm(name+".LN", m.Conv(name+".conv", x, sdk.Conv{Out: sdk.Channels(fine), Kernel: 5})).GELU()
	}
	return project(name+".pre_conv1", fine).Add(double(project(name+".pre_conv2", coarse)))
}

// shuffle interleaves groups of channels.
func shuffle(x *sdk.Node) *sdk.Node {
	return x.Reshape(x.Shape[0], x.Shape[1], x.Shape[2], shuffleGroups, -1).Permute(0, 1, 2, 4, 3).Reshape(x.Shape...)
}

// double enlarges bilinearly, reading zeros beyond the border.
func double(x *sdk.Node) *sdk.Node {
	taps, channels := []float64{0.25, 0.75, 0.75, 0.25}, sdk.Channels(x)
	var square []float64
	for _, row := range taps {
		for _, column := range taps {
			square = append(square, row*column)
		}
	}
	kernel := x.Graph().Constant(slices.Repeat(square, channels), channels, 1, len(taps), len(taps))
	window := graph.Window{Stride: [2]int{2, 2}, Padding: [2]int{1, 1}, Groups: channels}
	return x.ConvTransposed(kernel, window, 2*x.Shape[1], 2*x.Shape[2])
}

// add sums two terms, either of which may be absent.
func add(a, b *sdk.Node) *sdk.Node {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return a.Add(b)
}
