package sdk

import (
	"cmp"
	"context"

	"github.com/percept-vision/percept/ports"
)

// ObserverPlugin is a plugin that runs a model by its own means.
type ObserverPlugin interface {
	Plugin
	ports.ObserverPlugin
}

// Observer makes a plugin from a function that loads a model. For one in Python, see sdk/python.
func Observer[O any](info Info, defaults O, open func(ctx context.Context, options O) (ports.Responder, error)) ObserverPlugin {
	return observer[O]{newBase(ports.KindObserver, info, defaults), open}
}

type observer[O any] struct {
	base[O]
	open func(context.Context, O) (ports.Responder, error)
}

func (o observer[O]) Open(ctx context.Context, given ports.Options) (responder ports.Responder, err error) {
	mistake := o.with(given, func(options O) { responder, err = o.open(ctx, options) })
	return responder, cmp.Or(mistake, err)
}
