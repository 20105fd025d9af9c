// Package icpnet is the Illusory Contour Perception Network as a backbone. Its parameters have
// the names and shapes of the authors' checkpoints (github.com/xxyh1993/ICPNet).
package icpnet

import (
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the backbone "icpnet".
var Plugin = sdk.Backbone(
	sdk.Info{Name: "icpnet", Version: "1.1.0", Summary: "ICPNet: four stages with feedback, run twice; gives logits and an edge map"},
	options{Width: 64, Size: 224, Dropout: 0.2, Passes: 2, RFSize: true, Feedback: true, MFP: true, FIAM: true, EFM: true},
	build,
)

type options struct {
	Width   int     `option:"width" min:"8" max:"512" help:"channels of the first stage, a multiple of 8"`
	Size    int     `option:"size" min:"32" max:"1024" help:"side of the input in pixels, a multiple of 16"`
	Dropout float64 `option:"dropout" min:"0" max:"0.99" help:"dropout rate of the residual branches"`
	// Blocks lets one setting scale down a matrix that has ICPNet among the baselines.
	Blocks int `option:"blocks" min:"0" help:"the most blocks in a stage, as for other backbones; ICPNet has one"`
	Passes int `option:"passes" min:"1" max:"16" help:"passes through the stages, if there is feedback"`

	// The switches of the paper's Table 2.
	RFSize   bool `option:"rf_size" help:"kernels that grow from stage to stage; if false, all are 3 × 3"`
	Feedback bool `option:"feedback" help:"feedback from each stage to the one before; if false, one pass without"`
	MFP      bool `option:"mfp" help:"the multi-scale stem; if false, one 3 × 3 convolution"`
	FIAM     bool `option:"fiam" help:"attention where features meet; if false, their sum"`
	EFM      bool `option:"efm" help:"the edge decoder; if false, there is no edge map"`
}

const (
	stages        = 4
	shuffleGroups = 8
)

func (o options) Validate() error {
	if o.Width%shuffleGroups != 0 {
		return fmt.Errorf("option width must be a multiple of %d, not %d: channels are shuffled in that many groups", shuffleGroups, o.Width)
	}
	if o.Size%(1<<stages) != 0 {
		return fmt.Errorf("option size must be a multiple of %d, not %d: the image is halved %d times", 1<<stages, o.Size, stages)
	}
	return nil
}

type model struct {
	*sdk.Net
	options
}

// pyramid holds a tensor for each stage, from index 1.
type pyramid [stages + 1]*sdk.Node

func build(net *sdk.Net, o options) *sdk.Node {
	net.Init = sdk.NormalInit(0.02)
	if !net.Training {
		o.Dropout = 0
	}
	if !o.Feedback {
		o.Passes = 1
	}
	m := model{net, o}
	m.Unused(leftovers()...)
	image := m.Image(sdk.Preparation{Size: o.Size, Channels: 1, Mean: []float64{0.1307}, Deviation: []float64{0.3081}})
	stem := m.Layer("ini", m.Layer("stem", m.stem(image)))
	side := m.fuse(m.encode(stem))
	if o.EFM {
		m.Output(ports.OutputEdges, m.decode(stem, side))
	}
	pooled := m.ChannelNorm("LNend", sdk.GlobalPool(m.Layer(ports.LayerFinal, m.Layer("cls", side[stages]))), 1e-5)
	return m.Linear("linear", m.Layer("pooled", pooled), m.Classes)
}

// stem is the multi-scale feature projection.
func (m model) stem(image *sdk.Node) *sdk.Node {
	dilations := []int{1}
	if m.MFP {
		dilations = []int{2, 4, 6, 7}
	}
	var sum *sdk.Node
	for _, dilation := range dilations {
		weight, bias := m.Weights(fmt.Sprint("conv_99.conv_", 2*dilation+1), m.Width, m.Width, 3, 3, 3)
		window := graph.Window{Stride: [2]int{2, 2}, Dilation: [2]int{dilation, dilation}, Padding: [2]int{dilation, dilation}}
		// The authors repeat the grey channel three times. Adding up the three kernels is the same.
		sum = add(sum, image.Conv(weight.Sum(1), window).Add(bias))
	}
	x := m.ChannelNorm("conv_99.layernorm", sum, 1e-6)
	if m.MFP {
		x = shuffle(x)
	}
	if !m.FIAM {
		return x
	}
	return m.attend("IPA_FP", x, x)
}

// encode runs the stages once for each pass. Each hears what the next one gave in the pass before: at first, zero.
func (m model) encode(stem *sdk.Node) (deep pyramid) {
	for s := 2; s <= stages; s++ {
		deep[s] = m.Full(0, 1, m.Size>>s, m.Size>>s, m.Width<<(s-1))
	}
	entry := m.layer(1, granular, stem)
	for pass := 1; pass <= m.Passes; pass++ {
		x := entry
		for s := 1; s <= stages; s++ {
			if s > 1 {
				x = m.layer(s, granular, shuffle(m.mergePatches(fmt.Sprint("convpooling_", s-1), x)))
			}
			if name := fmt.Sprint("IPA_", s); s < stages {
				x = m.attend(name, x, m.feedback(name, deep[s+1]))
			}
			x = m.layer(s, supragranular, x)
			if s > 1 || pass == m.Passes {
				deep[s] = m.layer(s, infragranular, x)
			}
		}
	}
	for s := 1; s <= stages; s++ {
		m.Layer(fmt.Sprint("stage", s), deep[s])
	}
	return deep
}

// fuse joins each stage's output with those of the finer stages.
func (m model) fuse(deep pyramid) (side pyramid) {
	side[1] = deep[1]
	for s := 1; s < stages; s++ {
		merged := m.mergePatches(fmt.Sprint("convpooling_d", s), side[s])
		side[s+1] = m.Layer(fmt.Sprint("side", s+1), m.attend(fmt.Sprint("IPA_d", s), merged, deep[s+1]))
	}
	return side
}

// decode climbs from the coarsest features to edge probabilities at the size of the image.
func (m model) decode(stem *sdk.Node, side pyramid) *sdk.Node {
	x := side[stages]
	for i, fine := range []*sdk.Node{side[3], side[2], stem} {
		x = m.Layer(fmt.Sprint("decoder", i+1), m.fuseEdges(fmt.Sprint("level_", i+1), fine, x))
	}
	return m.Conv("output", double(x), sdk.Conv{Out: 1, Kernel: 3}).Sigmoid()
}
