package gan

import (
	"fmt"
	"math"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// Network is the generator's layout. It reads a code: the features themselves in a published
// checkpoint, and standardised features in weights that were trained here.
type Network struct {
	Size, Channels, Width, Units int
	// Published networks give blue, green and red less a mean colour. Others give levels scaled to ±1.
	Published bool
}

// The buffers of a trained network, which describe the features that it learnt from.
const (
	featureMean, featureDeviation = "features.mean", "features.deviation"
	featureLowest, featureHighest = "features.lowest", "features.highest"
)

const (
	slope     = 0.3
	firstSide = 4
)

// layer is a transposed convolution, which doubles the image if its kernel is 4.
type layer struct {
	name        string
	kernel, out int
}

var denseLayers = []string{"defc7", "defc6", "defc5"}

// stages each double the image. A smaller network has the first few, and a larger one repeats the last.
var stages = [][]layer{
	{{"deconv5", 4, 256}, {"conv5_1", 3, 512}},
	{{"deconv4", 4, 256}, {"conv4_1", 3, 256}},
	{{"deconv3", 4, 128}, {"conv3_1", 3, 128}},
	{{"deconv2", 4, 64}},
	{{"deconv1", 4, 32}},
}

func (n Network) scaled(published int) int { return published * n.Width / 64 }

func (n Network) layers() (layers []layer) {
	for stage := 0; 2*firstSide<<stage < n.Size; stage++ {
		for _, l := range stages[min(stage, len(stages)-1)] {
			if stage >= len(stages) {
				l.name = fmt.Sprint(l.name, "_", stage-len(stages)+2)
			}
			layers = append(layers, layer{l.name, l.kernel, n.scaled(l.out)})
		}
	}
	return append(layers, layer{"deconv0", 4, n.Channels})
}

// Draw turns codes [N, Units] into levels [N, Size, Size, Channels], of which 0 is black and 255 white.
func (n Network) Draw(x *sdk.Node) *sdk.Node {
	net := &sdk.Net{Graph: x.Graph(), Init: keepingVariance}
	for _, name := range denseLayers {
		x = leaky(net.Linear(name, x, n.scaled(4096)))
	}
	x = x.Reshape(x.Shape[0], -1, firstSide, firstSide).Permute(0, 2, 3, 1)
	layers := n.layers()
	for i, l := range layers {
		stride, last := l.kernel-2, i == len(layers)-1
		// Each pixel of the result meets only one in stride² of the taps.
		taps := sdk.Channels(x) * l.kernel * l.kernel / (stride * stride)
		if net.Init = func(int) (weight, bias graph.Init) { return keepingVariance(taps) }; last {
			net.Init = sdk.NormalInit(0.1 / math.Sqrt(float64(taps)))
		}
		if x = net.ConvTransposed(l.name, x, sdk.Conv{Out: l.out, Kernel: l.kernel, Stride: stride}); !last {
			x = leaky(x)
		}
	}
	x = generator.Crop(x, n.Size)
	if n.Published {
		return x.Slice(3, 2, 3, -1).Add(net.Constant([]float64{122.67891434, 116.66876762, 104.00698793}, 3))
	}
	return x.Shift(1).Scale(127.5)
}

func leaky(x *sdk.Node) *sdk.Node { return x.Map(graph.Maximum, x.Scale(slope)) }

func keepingVariance(fanIn int) (weight, bias graph.Init) {
	return graph.Normal(math.Sqrt(2 / (1 + slope*slope) / float64(fanIn))), graph.Fill(0)
}

// Code turns features into what Draw reads.
func (n Network) Code(features *sdk.Node) *sdk.Node {
	if n.Published {
		return features
	}
	g := features.Graph()
	return features.Sub(g.Buffer(featureMean, graph.Init{}, n.Units)).Div(g.Buffer(featureDeviation, graph.Init{}, 1))
}

// Bounds are the least and the greatest code of each unit, which only a trained network knows.
func (n Network) Bounds(g *graph.Graph) (lowest, highest *sdk.Node) {
	return n.Code(g.Buffer(featureLowest, graph.Init{}, n.Units)), n.Code(g.Buffer(featureHighest, graph.Init{}, n.Units))
}

// stored reads every variable that the network's weights hold.
func (n Network) stored() graph.Program {
	g := graph.New()
	all := graph.Program{Outputs: map[string]*sdk.Node{outputLevels: n.Draw(g.Input(inputFeatures, 1, n.Units))}}
	if !n.Published {
		all.Outputs[featureLowest], all.Outputs[featureHighest] = n.Bounds(g)
	}
	return all
}
