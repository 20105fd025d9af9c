// Package hed is the class-balanced edge loss of holistically-nested edge detection, in the form
// that trains ICPNet. For one image with E edge pixels and B blank ones it is
//
//	-(B Σ_edges log p + balance × E Σ_blanks log(1 - p)) / (E + B)
//
// A label above eta is an edge, a label of exactly 0 is blank, and the rest do not count.
package hed

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the loss "hed".
var Plugin = sdk.Loss(
	sdk.Info{Name: "hed", Version: "1.0.0", Summary: "Class-balanced cross-entropy of the edge map, summed over pixels"},
	options{Eta: 0.2, Balance: 1},
	build,
)

type options struct {
	Eta     float64 `option:"eta" min:"0" max:"0.99" help:"labels above this are edges; those between it and 0 do not count"`
	Balance float64 `option:"balance" min:"0" help:"weight of the blank pixels against the edges"`
}

// margin keeps the logarithms finite.
const margin = 1e-6

func build(batch *sdk.Batch, o options) *sdk.Node {
	predicted, target := batch.Edges()
	p := predicted.Clamp(margin, 1-margin)
	isEdge, isBlank := target.Greater(batch.Scalar(o.Eta)), target.Equal(batch.Scalar(0))
	total := func(x *sdk.Node) *sdk.Node { return x.Sum(1, 2, 3) }
	edges, blanks := total(isEdge), total(isBlank)
	onEdges, onBlanks := total(p.Log().Mul(isEdge)), total(p.Complement().Log().Mul(isBlank))
	// An image in which no pixel counts gives 0 / 1.
	counted := edges.Add(blanks).Map(graph.Maximum, batch.Scalar(1))
	return blanks.Mul(onEdges).Add(edges.Mul(onBlanks).Scale(o.Balance)).Div(counted).Scale(-1)
}
