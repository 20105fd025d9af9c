// Package swin is torchvision's Swin Transformer (Liu et al. 2021) as a family of backbones.
package swin

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant{channels: 96, heads: 3, depths: []int{2, 2, 6, 2}, stochasticDepth: 0.2}.plugin("swin_t"),
	variant{channels: 96, heads: 3, depths: []int{2, 2, 18, 2}, stochasticDepth: 0.3}.plugin("swin_s"),
	variant{channels: 128, heads: 4, depths: []int{2, 2, 18, 2}, stochasticDepth: 0.5}.plugin("swin_b"),
}

const patch, epsilon = 4, 1e-5

type options sdk.Scaling

func (o options) Validate() error { return sdk.Scaling(o).ValidateFrom(patch) }

// variant has the first stage's channels and heads, which each later stage doubles.
type variant struct {
	channels, heads int
	depths          []int
	stochasticDepth float64
}

func (v variant) plugin(name string) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "Swin Transformer, as in torchvision: attention within shifted windows"}
	return sdk.Backbone(info, options(sdk.FullScale()), func(net *sdk.Net, o options) *sdk.Node { return v.build(net, sdk.Scaling(o)) })
}

func (v variant) build(net *sdk.Net, o sdk.Scaling) *sdk.Node {
	x := net.Conv("features.0.0", net.Image(sdk.ImageNet(o.Size)), sdk.Conv{Out: o.Channels(v.channels), Kernel: patch, Stride: patch, Unpadded: true})
	x = net.Layer("features.0", net.ChannelNorm("features.0.2", x, epsilon))
	net.Init = sdk.NormalInit(0.02)
	depths := o.Depths(v.depths...)
	for stage, depth := range depths {
		if stage > 0 {
			x = mergePatches(net, fmt.Sprint("features.", 2*stage), x)
		}
		name := fmt.Sprint("features.", 2*stage+1)
		for i := range depth {
			x = block(net, fmt.Sprint(name, ".", i), x, v.heads<<stage, i%2 == 1, sdk.RisingRate(v.stochasticDepth, depths, stage, i))
		}
		net.Layer(name, x)
	}
	x = net.Layer(ports.LayerFinal, net.Layer("norm", net.ChannelNorm("norm", net.Layer("features", x), epsilon)))
	return net.Linear("head", net.Layer("avgpool", sdk.GlobalPool(x)), net.Classes)
}

func block(net *sdk.Net, name string, x *sdk.Node, heads int, shifted bool, dropRate float64) *sdk.Node {
	y := net.Layer(name+".norm1", net.ChannelNorm(name+".norm1", x, epsilon))
	x = x.Add(net.StochasticDepth(attend(net, name+".attn", y, heads, shifted), dropRate))
	y = net.Linear(name+".mlp.0", net.ChannelNorm(name+".norm2", x, epsilon), 4*sdk.Channels(x)).GELU()
	return net.Layer(name, x.Add(net.StochasticDepth(net.Linear(name+".mlp.3", y, sdk.Channels(x)), dropRate)))
}

func mergePatches(net *sdk.Net, name string, x *sdk.Node) *sdk.Node {
	channels := sdk.Channels(x)
	weight, _ := net.Weights(name+".reduction", 2*channels, 2*channels, 4*channels)
	return net.Layer(name, net.ChannelNorm(name+".norm", sdk.StackPatches(x), epsilon).MatMulT(weight))
}
