// Package vgg is torchvision's VGG (Simonyan and Zisserman 2015) as a family of backbones.
package vgg

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugins are the family's sizes.
var Plugins = []sdk.Plugin{
	variant("vgg11", 1, 1, 2, 2, 2),
	variant("vgg13", 2, 2, 2, 2, 2),
	variant("vgg16", 2, 2, 3, 3, 3),
	variant("vgg19", 2, 2, 4, 4, 4),
}

type options sdk.Scaling

func (o options) Validate() error { return sdk.Scaling(o).ValidateFrom(32) }

func variant(name string, depths ...int) sdk.Plugin {
	info := sdk.Info{Name: name, Version: "1.0.0", Summary: "VGG, as in torchvision: 3 × 3 convolutions and three linear layers"}
	return sdk.Backbone(info, options(sdk.FullScale()), func(net *sdk.Net, o options) *sdk.Node {
		return classify(net, sdk.Scaling(o), features(net, sdk.Scaling(o), depths))
	})
}

func features(net *sdk.Net, o sdk.Scaling, depths []int) *sdk.Node {
	// PyTorch numbers convolutions, ReLUs and poolings in one series.
	modules := 0
	next := func() string {
		modules++
		return fmt.Sprint("features.", modules-1)
	}
	x := net.Image(sdk.ImageNet(o.Size))
	for stage, depth := range o.Depths(depths...) {
		for range depth {
			name, conv := next(), sdk.Conv{Out: o.Channels(min(64<<stage, 512)), Kernel: 3}
			net.Init = sdk.KaimingInit(conv)
			x = net.Layer(next(), net.Layer(name, net.Conv(name, x, conv)).ReLU())
		}
		if stage == len(depths)-1 {
			net.Layer(ports.LayerFinal, x)
		}
		x = net.Layer(next(), x.MaxPool(2, 2, 0))
	}
	return net.Layer("features", x)
}

func classify(net *sdk.Net, o sdk.Scaling, x *sdk.Node) *sdk.Node {
	net.Init = sdk.NormalInit(0.01)
	// The weights expect channels first.
	x = net.Layer("avgpool", sdk.AdaptivePool(x, 7)).Permute(0, 3, 1, 2).Reshape(net.Batch, -1)
	for _, module := range []int{0, 3} {
		name := fmt.Sprint("classifier.", module)
		x = net.Layer(fmt.Sprint("classifier.", module+1), net.Layer(name, net.Linear(name, x, o.Channels(4096))).ReLU())
		if net.Training {
			x = x.Dropout(0.5)
		}
	}
	return net.Linear("classifier.6", x, net.Classes)
}
