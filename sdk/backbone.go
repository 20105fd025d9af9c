package sdk

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Preparation says how a picture becomes a backbone's input.
type Preparation = picture.Preparation

// BackbonePlugin is a plugin that describes a model.
type BackbonePlugin interface {
	Plugin
	ports.Backbone
}

// Backbone makes a plugin from a function that builds a model and returns its logits,
// [net.Batch, net.Classes].
func Backbone[O any](info Info, defaults O, build func(net *Net, options O) *Node) BackbonePlugin {
	return backbone[O]{newBase(ports.KindBackbone, info, defaults), build}
}

type backbone[O any] struct {
	base[O]
	build func(*Net, O) *Node
}

func (b backbone[O]) Build(_ context.Context, request ports.BackboneRequest) (ports.Model, error) {
	net := NewNet(request.Batch, request.Training)
	net.Classes = request.Classes
	err := b.with(request.Options, func(options O) { net.Output(ports.OutputLogits, b.build(net, options)) })
	if err != nil {
		return ports.Model{}, err
	}
	return net.model, nil
}
