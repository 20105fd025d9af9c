// Package endstop is a backbone modelled on V1 and V2, and designed with abutting gratings in mind.
// Fixed filters draw one contour map for real and illusory edges, and a small classifier reads it.
package endstop

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the backbone "endstop".
var Plugin = sdk.Backbone(
	sdk.Info{Name: "endstop", Version: "1.0.0", Summary: "End-stopped cells draw real and illusory contours, and a small classifier reads them"},
	options{Size: 224, Width: 32, Dropout: 0.2},
	build,
)

type options struct {
	Size    int     `option:"size" min:"32" max:"1024" help:"side of the input in pixels, a multiple of 8"`
	Width   int     `option:"width" min:"8" max:"512" help:"channels of the classifier's first stage"`
	Dropout float64 `option:"dropout" min:"0" max:"0.99" help:"dropout rate before the logits"`
}

func (o options) Validate() error {
	if o.Size%coarse != 0 {
		return fmt.Errorf("option size must be a multiple of %d, not %d", coarse, o.Size)
	}
	return nil
}

type model struct {
	*sdk.Net
	options
}

func build(net *sdk.Net, o options) *sdk.Node {
	m := model{net, o}
	image := m.Image(sdk.Preparation{Size: o.Size, Channels: 1, Mean: []float64{0}, Deviation: []float64{1}})
	contours := m.contours(image.Reshape(m.Batch, o.Size, o.Size))
	m.Output(ports.OutputEdges, asImage(m.enlarge(contours)).Clamp(0, 1))
	return m.classify(m.Layer("contours", asImage(contours)))
}

func (m model) classify(x *sdk.Node) *sdk.Node {
	for i, conv := range []sdk.Conv{
		{Out: m.Width, Kernel: 5, Stride: 2}, {Out: m.Width, Kernel: 3},
		{Out: 2 * m.Width, Kernel: 3, Stride: 2}, {Out: 2 * m.Width, Kernel: 3},
		{Out: 4 * m.Width, Kernel: 3, Stride: 2}, {Out: 4 * m.Width, Kernel: 3},
	} {
		name := fmt.Sprint("conv", i+1)
		conv.NoBias = true
		x = m.Layer(name, m.BatchNorm(fmt.Sprint("bn", i+1), m.Conv(name, x, conv)).ReLU())
	}
	x = m.Layer(ports.LayerFinal, x).Reshape(m.Batch, -1)
	if m.Training {
		x = x.Dropout(m.Dropout)
	}
	return m.Linear("fc", x, m.Classes)
}
