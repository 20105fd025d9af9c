// Command mobilenet is torchvision's MobileNetV2 as a third party would write it: a backbone
// in an executable of its own, which the program knows nothing about.
package main

import (
	"fmt"

	"github.com/percept-vision/percept/sdk"
)

type options struct {
	Size int `option:"size" min:"32" max:"1024" help:"side of the input in pixels"`
}

var stages = []struct{ expansion, channels, blocks, stride int }{
	{1, 16, 1, 1}, {6, 24, 2, 2}, {6, 32, 3, 2}, {6, 64, 4, 2}, {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1},
}

func build(net *sdk.Net, o options) *sdk.Node {
	layers := 0
	normalised := func(x *sdk.Node, conv sdk.Conv) *sdk.Node {
		layers++
		conv.NoBias = true
		return net.BatchNorm(fmt.Sprint("norm", layers), net.Conv(fmt.Sprint("conv", layers), x, conv))
	}
	x := normalised(net.Image(sdk.ImageNet(o.Size)), sdk.Conv{Out: 32, Kernel: 3, Stride: 2}).Clamp(0, 6)
	for _, stage := range stages {
		for range stage.blocks {
			y, hidden := x, stage.expansion*sdk.Channels(x)
			if stage.expansion > 1 {
				y = normalised(y, sdk.Conv{Out: hidden}).Clamp(0, 6)
			}
			y = normalised(y, sdk.Conv{Out: hidden, Kernel: 3, Stride: stage.stride, Groups: hidden}).Clamp(0, 6)
			if y = normalised(y, sdk.Conv{Out: stage.channels}); y.Shape.Equal(x.Shape) {
				y = y.Add(x)
			}
			x, stage.stride = y, 1
		}
	}
	x = sdk.GlobalPool(normalised(x, sdk.Conv{Out: 1280}).Clamp(0, 6))
	if net.Training {
		x = x.Dropout(0.2)
	}
	return net.Linear("classifier", x, net.Classes)
}

func main() {
	info := sdk.Info{Name: "mobilenet_v2", Version: "1.0.0", Summary: "Inverted residual blocks with depthwise filters"}
	sdk.Serve(sdk.Backbone(info, options{Size: 224}, build))
}
