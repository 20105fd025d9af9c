// Package convnext is torchvision's ConvNeXt (Liu et al. 2022) as a family of backbones.
package convnext

import (
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant{channels: 96, depths: []int{3, 3, 9, 3}, stochasticDepth: 0.1}.plugin("convnext_tiny"),
	variant{channels: 96, depths: []int{3, 3, 27, 3}, stochasticDepth: 0.4}.plugin("convnext_small"),
	variant{channels: 128, depths: []int{3, 3, 27, 3}, stochasticDepth: 0.5}.plugin("convnext_base"),
	variant{channels: 192, depths: []int{3, 3, 27, 3}, stochasticDepth: 0.5}.plugin("convnext_large"),
}

const epsilon = 1e-6

type options sdk.Scaling

func (o options) Validate() error { return sdk.Scaling(o).ValidateFrom(32) }

// variant has the first stage's channels, which each later stage doubles.
type variant struct {
	channels        int
	depths          []int
	stochasticDepth float64
}

func (v variant) plugin(name string) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "ConvNeXt, as in torchvision: 7 × 7 depthwise convolutions and perceptrons"}
	return sdk.Backbone(info, options(sdk.FullScale()), func(net *sdk.Net, o options) *sdk.Node { return v.build(net, sdk.Scaling(o)) })
}

func (v variant) build(net *sdk.Net, o sdk.Scaling) *sdk.Node {
	net.Init = sdk.NormalInit(0.02)
	x, depths := net.Image(sdk.ImageNet(o.Size)), o.Depths(v.depths...)
	for stage, depth := range depths {
		entry, name := fmt.Sprint("features.", 2*stage), fmt.Sprint("features.", 2*stage+1)
		if out := o.Channels(v.channels << stage); stage == 0 {
			x = net.ChannelNorm(entry+".1", net.Conv(entry+".0", x, patches(out, 4)), epsilon)
		} else {
			x = net.Conv(entry+".1", net.ChannelNorm(entry+".0", x, epsilon), patches(out, 2))
		}
		net.Layer(entry, x)
		for i := range depth {
			x = block(net, fmt.Sprint(name, ".", i), x, sdk.RisingRate(v.stochasticDepth, depths, stage, i))
		}
		net.Layer(name, x)
	}
	pooled := net.Layer("avgpool", sdk.GlobalPool(net.Layer(ports.LayerFinal, net.Layer("features", x))))
	return net.Linear("classifier.2", net.ChannelNorm("classifier.0", pooled, epsilon), net.Classes)
}

func patches(out, side int) sdk.Conv {
	return sdk.Conv{Out: out, Kernel: side, Stride: side, Unpadded: true}
}

func block(net *sdk.Net, name string, x *sdk.Node, dropRate float64) *sdk.Node {
	channels := sdk.Channels(x)
	y := net.Conv(name+".block.0", x, sdk.Conv{Out: channels, Kernel: 7, Groups: channels})
	y = net.Linear(name+".block.3", net.ChannelNorm(name+".block.2", y, epsilon), 4*channels).GELU()
	scale := net.Parameter(name+".layer_scale", graph.Fill(1e-6), channels, 1, 1).Reshape(channels)
	return net.Layer(name, x.Add(net.StochasticDepth(net.Linear(name+".block.5", y, channels).Mul(scale), dropRate)))
}
