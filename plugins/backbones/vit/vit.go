// Package vit is torchvision's Vision Transformer (Dosovitskiy et al. 2021) as a family of backbones.
package vit

import (
	"fmt"
	"math"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant{channels: 768, depth: 12, heads: 12}.plugin("vit_b_16"),
	variant{channels: 1024, depth: 24, heads: 16}.plugin("vit_l_16"),
}

const patch, epsilon = 16, 1e-6

type options sdk.Scaling

func (o options) Validate() error {
	if o.Size%patch != 0 {
		return fmt.Errorf("option size must be a multiple of %d, not %d: the image is cut into patches of that side", patch, o.Size)
	}
	return sdk.Scaling(o).Validate()
}

type variant struct{ channels, depth, heads int }

func (v variant) plugin(name string) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "Vision Transformer, as in torchvision: attention among patches of 16 × 16 pixels"}
	return sdk.Backbone(info, options(sdk.FullScale()), func(net *sdk.Net, o options) *sdk.Node { return v.build(net, sdk.Scaling(o)) })
}

func (v variant) build(net *sdk.Net, o sdk.Scaling) *sdk.Node {
	x, depth := embed(net, net.Image(sdk.ImageNet(o.Size)), o.Channels(v.channels)), o.Depths(v.depth)[0]
	for i := range depth {
		name := fmt.Sprint("encoder.layers.encoder_layer_", i)
		y := net.Layer(name+".ln_1", net.ChannelNorm(name+".ln_1", x, epsilon))
		if i == depth-1 {
			// After this attention, only the class token reaches the logits.
			net.Layer(ports.LayerFinal, y)
		}
		x = x.Add(attend(net, name+".self_attention", y, v.heads))
		x = net.Layer(name, x.Add(perceptron(net, name+".mlp", net.ChannelNorm(name+".ln_2", x, epsilon))))
	}
	class := net.ChannelNorm("encoder.ln", x.Slice(1, 0, 1, 1).Reshape(net.Batch, -1), epsilon)
	net.Init = func(int) (weight, bias graph.Init) { return graph.Fill(0), graph.Fill(0) }
	return net.Linear("heads.head", net.Layer("pooled", class), net.Classes)
}

// embed gives [N, tokens, C]: the class token, then the patches in reading order.
func embed(net *sdk.Net, image *sdk.Node, channels int) *sdk.Node {
	net.Init = sdk.NormalInit(1 / math.Sqrt(float64(sdk.Channels(image)*patch*patch)))
	x := net.Layer("conv_proj", net.Conv("conv_proj", image, sdk.Conv{Out: channels, Kernel: patch, Stride: patch, Unpadded: true}))
	patches := x.Shape[1] * x.Shape[2]
	class := net.Parameter("class_token", graph.Fill(0), 1, 1, channels)
	positions := net.Parameter("encoder.pos_embedding", graph.Normal(0.02), 1, 1+patches, channels)
	return x.Reshape(net.Batch, patches, channels).Pad(1, 1, 0).Add(class.Pad(1, 0, patches).Add(positions))
}

func attend(net *sdk.Net, name string, x *sdk.Node, heads int) *sdk.Node {
	tokens, channels := x.Shape[1], sdk.Channels(x)
	weight := net.Parameter(name+".in_proj_weight", xavier(channels, 3*channels), 3*channels, channels)
	projected := x.MatMulT(weight).Add(net.Parameter(name+".in_proj_bias", graph.Fill(0), 3*channels))
	mixed := sdk.Attention{Heads: heads, Rows: 1, Columns: tokens}.Attend(projected.Reshape(net.Batch, 1, tokens, -1))
	net.Init = func(fanIn int) (weight, bias graph.Init) {
		weight, _ = sdk.PyTorchInit(fanIn)
		return weight, graph.Fill(0)
	}
	return net.Linear(name+".out_proj", mixed.Reshape(x.Shape...), channels)
}

func perceptron(net *sdk.Net, name string, x *sdk.Node) *sdk.Node {
	channels := sdk.Channels(x)
	net.Init = func(int) (weight, bias graph.Init) { return xavier(channels, 4*channels), graph.Normal(1e-6) }
	return net.Linear(name+".3", net.Linear(name+".0", x, 4*channels).GELU(), channels)
}

func xavier(in, out int) graph.Init { return graph.Uniform(math.Sqrt(6 / float64(in+out))) }
