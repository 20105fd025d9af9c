// Package caffenet is Caffe's reference network (Jia et al. 2014), in the layout of bdpy's ReferenceNet.
// It differs from AlexNet in that it pools before it normalises.
package caffenet

import (
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the backbone.
var Plugin = sdk.Backbone(
	sdk.Info{Name: "caffenet", Version: "1.0.0", Summary: "CaffeNet, as bdpy's ReferenceNet: the network whose features are decoded from fMRI"},
	options{Size: 227, Width: sdk.FullScale().Width},
	func(net *sdk.Net, o options) *sdk.Node {
		return classify(net, sdk.Scaling(o), features(net, sdk.Scaling(o)))
	},
)

type options sdk.Scaling

func (o options) Validate() error { return sdk.Scaling(o).ValidateFrom(67) }

// preparation gives levels from 0 to 255, less the mean colour of the published checkpoint.
func preparation(size int) sdk.Preparation {
	const level = 1.0 / 255
	return sdk.Preparation{
		Size: size, Channels: 3,
		Mean: []float64{122.67891434 * level, 116.66876762 * level, 104.00698793 * level}, Deviation: []float64{level, level, level},
	}
}

func features(net *sdk.Net, o sdk.Scaling) *sdk.Node {
	// The checkpoint reads blue, green, red. Turning the kernel round costs less than turning each image.
	weight, bias := net.Weights("features.0", o.Channels(96), o.Channels(96), 3, 11, 11)
	x := net.Image(preparation(o.Size)).Conv(weight.Slice(1, 2, 3, -1), graph.Window{Stride: [2]int{4, 4}, Dilation: [2]int{1, 1}, Groups: 1})
	x = rectified(net, "conv", 1, x.Add(bias))
	x = net.Layer("norm1", normalised(net.Layer("pool1", x.MaxPool(3, 2, 0))))
	x = rectified(net, "conv", 2, net.Conv("features.4", x, sdk.Conv{Out: o.Channels(256), Kernel: 5, Groups: 2}))
	x = net.Layer("norm2", normalised(net.Layer("pool2", x.MaxPool(3, 2, 0))))
	x = rectified(net, "conv", 3, net.Conv("features.8", x, sdk.Conv{Out: o.Channels(384), Kernel: 3}))
	x = rectified(net, "conv", 4, net.Conv("features.10", x, sdk.Conv{Out: o.Channels(384), Kernel: 3, Groups: 2}))
	x = rectified(net, "conv", 5, net.Conv("features.12", x, sdk.Conv{Out: o.Channels(256), Kernel: 3, Groups: 2}))
	return net.Layer("pool5", net.Layer(ports.LayerFinal, x).MaxPool(3, 2, 0))
}

func classify(net *sdk.Net, o sdk.Scaling, x *sdk.Node) *sdk.Node {
	// The weights expect channels first.
	x = sdk.AdaptivePool(x, 6).Permute(0, 3, 1, 2).Reshape(net.Batch, -1)
	for i, key := range []string{"classifier.1", "classifier.4"} {
		if net.Training {
			x = x.Dropout(0.5)
		}
		x = rectified(net, "fc", 6+i, net.Linear(key, x, o.Channels(4096)))
	}
	return net.Layer("fc8", net.Linear("classifier.6", x, net.Classes))
}

// rectified names a layer on both sides of its ReLU.
func rectified(net *sdk.Net, kind string, number int, x *sdk.Node) *sdk.Node {
	return net.Layer(fmt.Sprint("relu", number), net.Layer(fmt.Sprint(kind, number), x).ReLU())
}

// normalised is the local response normalisation x / (1 + α mean(x²))^¾, over five neighbouring channels.
func normalised(x *sdk.Node) *sdk.Node {
	const neighbours, alpha = 5, 1e-4
	squares := x.Mul(x).Pad(3, neighbours/2, neighbours/2)
	sum := squares.Slice(3, 0, sdk.Channels(x), 1)
	for first := 1; first < neighbours; first++ {
		sum = sum.Add(squares.Slice(3, first, sdk.Channels(x), 1))
	}
	root := sum.Scale(alpha / neighbours).Shift(1).Sqrt()
	return x.Div(root.Mul(root.Sqrt()))
}
