package main

import (
	"cmp"
	"context"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/observer"
)

// sources open what a config names. Without download, the built-in digits stand in for absent data.
func (h *host) sources(download bool) experiment.Sources {
	open := h.data.OpenOffline
	if download {
		open = h.data.Open
	}
	return experiment.Sources{Data: open, Checksum: digest.Tree, Checkpoint: func(ctx context.Context, config experiment.Config) (c experiment.Checkpoint, err error) {
		data := cmp.Or(config.Data.Folder, config.Data.Name)
		if c, err = h.checkpoint(ctx, config, datasets.OrderedClasses(data)); err != nil {
			return c, err
		}
		if download || config.Data.Folder != "" {
			c.Data, err = h.data.OpenTest(ctx, data, c.Network.Traits().Classes, 0)
		} else {
			c.Data, err = open(ctx, config.Data.Name, "")
		}
		return c, err
	}}
}

// checkpoint opens a config's weights or its observer.
func (h *host) checkpoint(ctx context.Context, config experiment.Config, dataClasses []string) (c experiment.Checkpoint, err error) {
	if config.Observer.IsGiven() {
		network, err := observer.Open(ctx, h.lab.Plugins, config.Observer.Name, config.Observer.Options)
		if err != nil {
			return c, err
		}
		c.Network = network
		c.Notes, err = network.NameClasses(nil, dataClasses)
		h.logNotes(c.Notes)
		return c, err
	}
	c.Shipped = weightsfile.IsShipped(config.Weights)
	if c.Origin, err = runfolder.Origin(config.Weights); err != nil {
		return c, err
	}
	c.Network, c.Notes, err = h.load(ctx, weightsfile.Request{
		Weights: config.Weights, DataClasses: dataClasses,
		Spec: model.Spec{Backbone: config.Backbone.Name, Options: config.Backbone.Options, Mean: config.Data.Mean, Deviation: config.Data.Deviation},
	})
	return c, err
}
