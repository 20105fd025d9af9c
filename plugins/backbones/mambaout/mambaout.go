// Package mambaout is timm's MambaOut (Yu and Wang 2024) as a family of backbones.
package mambaout

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant{channels: []int{48, 96, 192, 288}, depths: []int{3, 3, 9, 3}}.plugin("mambaout_femto"),
	variant{channels: []int{48, 96, 192, 288}, depths: []int{3, 3, 15, 3}}.plugin("mambaout_kobe"),
	variant{channels: []int{96, 192, 384, 576}, depths: []int{3, 3, 9, 3}}.plugin("mambaout_tiny"),
	variant{channels: []int{96, 192, 384, 576}, depths: []int{3, 4, 27, 3}}.plugin("mambaout_small"),
	variant{channels: []int{128, 256, 512, 768}, depths: []int{3, 4, 27, 3}}.plugin("mambaout_base"),
}

const epsilon = 1e-6

type variant struct{ channels, depths []int }

func (v variant) plugin(name string) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "MambaOut, as in timm: gated blocks with a 7 × 7 depthwise convolution"}
	return sdk.Backbone(info, sdk.FullScale(), v.build)
}

func (v variant) build(net *sdk.Net, o sdk.Scaling) *sdk.Node {
	net.Init = sdk.NormalInit(0.02)
	first := o.Channels(v.channels[0])
	x := halve(net, "stem.conv1", "stem.norm1", net.Image(sdk.ImageNet(o.Size)), first/2).GELU()
	x = net.Layer("stem", halve(net, "stem.conv2", "stem.norm2", x, first))
	for stage, depth := range o.Depths(v.depths...) {
		name := fmt.Sprint("stages.", stage)
		if entry := name + ".downsample"; stage > 0 {
			x = net.Layer(entry, halve(net, entry+".conv", entry+".norm", x, o.Channels(v.channels[stage])))
		}
		for i := range depth {
			x = block(net, fmt.Sprint(name, ".blocks.", i), x)
		}
		net.Layer(name, x)
	}
	x = net.Layer("head.norm", net.ChannelNorm("head.norm", sdk.GlobalPool(net.Layer(ports.LayerFinal, net.Layer("stages", x))), epsilon))
	x = net.ChannelNorm("head.pre_logits.norm", net.Linear("head.pre_logits.fc", x, 4*sdk.Channels(x)).GELU(), epsilon)
	return net.Linear("head.fc", net.Layer("head.pre_logits", x), net.Classes)
}

func halve(net *sdk.Net, convName, normName string, x *sdk.Node, out int) *sdk.Node {
	return net.ChannelNorm(normName, net.Conv(convName, x, sdk.Conv{Out: out, Kernel: 3, Stride: 2}), epsilon)
}

// block widens the image into a gate and a signal, and convolves the last of the signal's channels.
func block(net *sdk.Net, name string, x *sdk.Node) *sdk.Node {
	channels := sdk.Channels(x)
	hidden := 8 * channels / 3
	wide := net.Linear(name+".fc1", net.ChannelNorm(name+".norm", x, epsilon), 2*hidden)
	gate, plain, rest := wide.Slice(3, 0, hidden, 1), wide.Slice(3, hidden, hidden-channels, 1), wide.Slice(3, 2*hidden-channels, channels, 1)
	signal := plain.Concat(3, net.Conv(name+".conv", rest, sdk.Conv{Out: channels, Kernel: 7, Groups: channels}))
	return net.Layer(name, x.Add(net.Linear(name+".fc2", gate.GELU().Mul(signal), channels)))
}
