// Package sdk is what a plugin's author imports. Backbone, Loss, Teacher, Decoder, Generator and Observer
// each make a plugin from a struct of options and a function or two, and Serve runs it:
//
//	func main() { sdk.Serve(sdk.Backbone(info, options{Width: 16}, build)) }
//
// An option is a field of type int, float64, bool, string or Path, with a name, a line of help,
// and limits if it needs them. The struct that is passed in holds the defaults:
//
//	type options struct {
//		Width int `option:"width" min:"1" max:"512" help:"channels of the first layer"`
//	}
//
// An embedded struct adds its options. If the struct has a method Validate() error, it is
// called last, and its error is bad input.
package sdk

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Node is a tensor in a graph. Its methods are the operations.
type Node = graph.Node

// Info names and describes a plugin.
type Info struct {
	// Name is what a config says. It is in lower case.
	Name, Version, Summary string
}

// Plugin is a plugin of any kind. Each also implements its port, so a test can call it in its own process.
type Plugin = ports.Plugin

// base is the part of a plugin that is the same for every kind.
type base[O any] struct {
	kind    ports.Kind
	info    Info
	options optionSet[O]
}

func newBase[O any](kind ports.Kind, info Info, defaults O) base[O] {
	return base[O]{kind, info, declare(defaults)}
}

func (b base[O]) Manifest() ports.Manifest {
	return ports.Manifest{Kind: b.kind, Name: b.info.Name, Version: b.info.Version, Summary: b.info.Summary, Options: b.options.describe()}
}

func (b base[O]) Resolve(given ports.Options) (ports.Options, error) {
	options, err := b.options.decode(given)
	if err != nil {
		return nil, err
	}
	return b.options.encode(options), nil
}

// with decodes the options and runs the author's code, whose mistakes become errors.
func (b base[O]) with(given ports.Options, run func(O)) error {
	options, err := b.options.decode(given)
	if err != nil {
		return err
	}
	return guard(func() { run(options) })
}

func guard(run func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err = graph.Try(run); errors.Is(err, graph.ErrTooLarge) {
		return ports.BadInput("%w: use a smaller batch, image or model", err)
	}
	return err
}
