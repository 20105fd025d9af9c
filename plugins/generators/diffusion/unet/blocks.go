package unet

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
)

// blocks builds the parts of one pass.
type blocks struct {
	Net
	embedding *sdk.Node
}

func (b blocks) residual(name string, x *sdk.Node, out int, resample func(*sdk.Node) *sdk.Node) *sdk.Node {
	conv := sdk.Conv{Out: out, Kernel: 3}
	h := b.layers.Conv(name+".in_layers.2", resample(silu(b.norm(name+".in_layers.0", x))), conv)

	steering := b.layers.Linear(name+".emb_layers.1", b.embedding, 2*out).Reshape(-1, 1, 1, 2*out)
	scale, shift := steering.Slice(-1, 0, out, 1), steering.Slice(-1, out, out, 1)
	h = silu(b.norm(name+".out_layers.0", h).Mul(scale.Shift(1)).Add(shift))
	h = b.zeroed().Conv(name+".out_layers.3", h.Dropout(b.dropout), conv)

	if x = resample(x); sdk.Channels(x) != out {
		x = b.layers.Conv(name+".skip_connection", x, sdk.Conv{Out: out})
	}
	return x.Add(h)
}

func (b blocks) attend(name string, x *sdk.Node) *sdk.Node {
	const headWidth = 64
	channels := sdk.Channels(x)
	attention := sdk.Attention{Heads: 1, Rows: x.Shape[1], Columns: x.Shape[2]}
	if channels%headWidth == 0 {
		attention.Heads = channels / headWidth
	}
	h := attention.Attend(pointwise(b.layers, name+".qkv", b.norm(name+".norm", x), 3*channels))
	return x.Add(pointwise(b.zeroed(), name+".proj_out", h, channels))
}

// pointwise is PyTorch's Conv1d with a kernel of 1.
func pointwise(layers *sdk.Net, name string, x *sdk.Node, out int) *sdk.Node {
	weight, bias := layers.Weights(name, out, out, sdk.Channels(x), 1)
	return x.MatMulT(weight.Reshape(out, -1)).Add(bias)
}

// norm has guided-diffusion's 32 groups wherever that accepts the width.
func (b blocks) norm(name string, x *sdk.Node) *sdk.Node {
	groups := 32
	if b.Width%groups != 0 {
		groups = 4
	}
	return b.layers.GroupNorm(name, x, groups, 1e-5)
}

// zeroed makes layers that start at zero, so that each block starts as the identity.
func (n Net) zeroed() *sdk.Net {
	return &sdk.Net{Graph: n.layers.Graph, Init: func(int) (weight, bias graph.Init) { return graph.Fill(0), graph.Fill(0) }}
}

func silu(x *sdk.Node) *sdk.Node { return x.Mul(x.Sigmoid()) }

func unchanged(x *sdk.Node) *sdk.Node { return x }

// halved averages each 2 × 2 patch.
func halved(x *sdk.Node) *sdk.Node {
	n, side, channels := x.Shape[0], x.Shape[1]/2, x.Shape[3]
	return x.Reshape(n, side, 2, side, 2, channels).Mean(2, 4).Reshape(n, side, side, channels)
}

// doubled repeats each pixel over a 2 × 2 patch.
func doubled(x *sdk.Node) *sdk.Node {
	n, side, channels := x.Shape[0], x.Shape[1], x.Shape[3]
	return x.Reshape(n, side, 1, side, 1, channels).Broadcast(n, side, 2, side, 2, channels).Reshape(n, 2*side, 2*side, channels)
}
