// Package resnet is torchvision's ResNet (He et al. 2016) as a family of backbones.
package resnet

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant("resnet18", basic, 2, 2, 2, 2),
	variant("resnet34", basic, 3, 4, 6, 3),
	variant("resnet50", bottleneck, 3, 4, 6, 3),
	variant("resnet101", bottleneck, 3, 4, 23, 3),
	variant("resnet152", bottleneck, 3, 8, 36, 3),
}

// branch lists the convolutions of a block.
type branch func(channels, stride int) []sdk.Conv

func basic(channels, stride int) []sdk.Conv {
	return []sdk.Conv{{Out: channels, Kernel: 3, Stride: stride}, {Out: channels, Kernel: 3}}
}

func bottleneck(channels, stride int) []sdk.Conv {
	return []sdk.Conv{{Out: channels}, {Out: channels, Kernel: 3, Stride: stride}, {Out: 4 * channels}}
}

func variant(name string, convs branch, depths ...int) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "ResNet, as in torchvision: residual blocks with batch normalisation"}
	return sdk.Backbone(info, sdk.FullScale(), func(net *sdk.Net, o sdk.Scaling) *sdk.Node {
		m := model{net}
		x := m.normalised("conv1", "bn1", m.Image(sdk.ImageNet(o.Size)), sdk.Conv{Out: o.Channels(64), Kernel: 7, Stride: 2})
		x = m.Layer("maxpool", m.Layer("relu", x.ReLU()).MaxPool(3, 2, 1))
		for stage, depth := range o.Depths(depths...) {
			name := fmt.Sprint("layer", stage+1)
			for i := range depth {
				stride := 1
				if stage > 0 && i == 0 {
					stride = 2
				}
				x = m.block(fmt.Sprint(name, ".", i), x, convs(o.Channels(64<<stage), stride), stride)
			}
			m.Layer(name, x)
		}
		m.Init = sdk.PyTorchInit
		return m.Linear("fc", m.Layer("avgpool", sdk.GlobalPool(m.Layer(ports.LayerFinal, x))), m.Classes)
	})
}

type model struct{ *sdk.Net }

// A block calls its one ReLU module several times. These names, and "add", are torchvision's create_feature_extractor's.
var reluNames = []string{".relu", ".relu_1", ".relu_2"}

func (m model) block(name string, x *sdk.Node, convs []sdk.Conv, stride int) *sdk.Node {
	y := x
	for i, conv := range convs {
		if i > 0 {
			y = m.Layer(name+reluNames[i-1], y.ReLU())
		}
		y = m.normalised(fmt.Sprint(name, ".conv", i+1), fmt.Sprint(name, ".bn", i+1), y, conv)
	}
	if stride > 1 || sdk.Channels(x) != sdk.Channels(y) {
		x = m.normalised(name+".downsample.0", name+".downsample.1", x, sdk.Conv{Out: sdk.Channels(y), Stride: stride})
	}
	return m.Layer(name, m.Layer(name+reluNames[len(convs)-1], m.Layer(name+".add", y.Add(x)).ReLU()))
}

func (m model) normalised(convName, normName string, x *sdk.Node, conv sdk.Conv) *sdk.Node {
	m.Init, conv.NoBias = sdk.KaimingInit(conv), true
	return m.Layer(normName, m.BatchNorm(normName, m.Layer(convName, m.Conv(convName, x, conv))))
}
