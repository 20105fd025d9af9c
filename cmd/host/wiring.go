package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/dig"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/devices"
	"github.com/percept-vision/percept/adapters/labelcache"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// host holds the flags that commands share and, while one runs, the parts that fx has connected.
type host struct {
	json    bool
	device  devices.Choice
	sets    []string
	weights weightsFlags
	resuming
	// pluginSources are those of --plugin, until a job brings its own.
	pluginSources []ports.PluginSource
	// started tells a command's own errors from mistakes in the command line.
	started bool

	lab     experiment.Lab
	data    datasets.Library
	logger  *zap.Logger
	printer terminal.Printer
}

// wired runs a command between the start and the end of the device and the plugins.
func (h *host) wired(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		h.started, h.printer = true, terminal.Printer{Out: os.Stdout, JSON: h.json}
		app := fx.New(
			fx.NopLogger,
			fx.Supply(command, h.logger),
			fx.Provide(h.newCompute, h.newPlugins, newLab, func(logger *zap.Logger) datasets.Library { return datasets.Library{Logger: logger} }),
			fx.Populate(&h.lab, &h.data),
		)
		if err := app.Start(command.Context()); err != nil {
			return dig.RootCause(err)
		}
		err := work(command.Context(), args)
		return errors.Join(err, app.Stop(context.WithoutCancel(command.Context())))
	}
}

func newLab(compute ports.Compute, plugins ports.Plugins, data datasets.Library, logger *zap.Logger) experiment.Lab {
	return experiment.Lab{Compute: compute, Plugins: plugins, Folders: data, Progress: terminal.NewProgress(os.Stderr), LabelCache: labelcache.Cache{Logger: logger}}
}

// unwired runs a command that needs no device and no plugin.
func (h *host) unwired(work func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		h.started, h.printer = true, terminal.Printer{Out: os.Stdout, JSON: h.json}
		return work(args)
	}
}

func (h *host) files() brainfiles.Files {
	return brainfiles.Files{Progress: h.lab.Progress, Warn: h.warn}
}

func (h *host) say(sentence string)  { h.logger.Info(sentence) }
func (h *host) warn(sentence string) { h.logger.Warn(sentence) }
