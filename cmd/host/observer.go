package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/observer"
	"github.com/percept-vision/percept/ports"
)

const observerFlag = "observer"

func (h *host) observerFlag(command *cobra.Command) {
	command.Flags().Func(observerFlag, "an observer plugin's `name or file`, such as a Python script, which runs with your rights", func(given string) error {
		if h.weights.observer = given; given == "" {
			return errors.New("it needs a name or a file")
		} else if !pluginhost.IsPath(given) {
			return nil
		}
		source, err := pluginhost.ObserverAt(given)
		if h.weights.observer = source.Name; err == nil {
			h.pluginSources, err = pluginhost.JoinSources(h.pluginSources, []ports.PluginSource{source})
		}
		return err
	})
	command.Flags().Lookup("set").Usage = "override an option of the backbone or observer, as `key=value`; may be repeated"
}

// networkFlags take either weights or an observer.
func (h *host) networkFlags(command *cobra.Command) {
	h.weightsFlag(command)
	h.observerFlag(command)
	command.MarkFlagsOneRequired("weights", observerFlag)
	for _, ofWeights := range []string{"weights", "backbone", "mean", "deviation"} {
		command.MarkFlagsMutuallyExclusive(observerFlag, ofWeights)
	}
}

// refuseObserver is for a command that needs a backbone's graph.
func refuseObserver(command *cobra.Command) {
	command.Flags().Func(observerFlag, "", func(string) error {
		return errors.New("an observer gives no gradients, so a generator cannot invert it: give a backbone's --weights")
	})
	_ = command.Flags().MarkHidden(observerFlag)
}

func (h *host) observer(ctx context.Context) (*observer.Network, error) {
	options, err := config.Options(h.sets)
	if err != nil {
		return nil, err
	}
	return observer.Open(ctx, h.lab.Plugins, h.weights.observer, options)
}

// network opens what networkFlags name, for its layers.
func (h *host) network(ctx context.Context) (ports.Network, error) {
	if h.weights.observer == "" {
		return h.model(ctx, "")
	}
	return h.observer(ctx)
}

// classifier opens it for its answers. Data is what it will be scored on, if anything.
func (h *host) classifier(ctx context.Context, data string) (ports.Network, error) {
	if h.weights.observer == "" {
		return h.model(ctx, data)
	}
	classes, err := datasets.ClassNames(h.weights.classes)
	if err != nil {
		return nil, err
	}
	network, err := h.observer(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := network.NameClasses(classes, datasets.OrderedClasses(data))
	h.logNotes(notes)
	return network, err
}
