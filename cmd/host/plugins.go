package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/conformance"
)

func (h *host) pluginsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "plugins",
		Short:   "Find, write and test plugins",
		Example: "  percept plugins list",
	}
	command.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List the built-in and installed plugins",
		Example: "  percept plugins list --json",
		Args:    cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) error {
			manifests, err := h.lab.Plugins.List(ctx)
			if err != nil {
				return err
			}
			return h.printer.Plugins(manifests)
		}),
	}, &cobra.Command{
		Use:     "describe PATH|[KIND/]NAME",
		Short:   "Show a plugin's options",
		Example: "  percept plugins describe icpnet",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			plugins, err := h.newPluginHost(command, nil, h.logger)
			if err != nil {
				return err
			}
			defer plugins.Close()
			manifest, err := plugins.Find(ctx, args[0])
			if err != nil {
				return err
			}
			return h.printer.Plugin(manifest)
		}),
	})
	return group(command, h.newPluginCommand(), h.testPluginCommand())
}

func (h *host) newPluginCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "new KIND NAME",
		Short:   "Write a working plugin to start from: a " + strings.Join(scaffold.Kinds(), ", "),
		Example: "  percept plugins new backbone tiny",
		Args:    cobra.ExactArgs(2),
	}
	out := command.Flags().String("out", "", "a new or empty `folder` (default: NAME)")
	command.RunE = h.unwired(func(args []string) error {
		plugin, err := scaffold.NewPlugin(ports.Kind(args[0]), args[1], *out, builtin.All())
		if err != nil {
			return err
		}
		return h.printer.Scaffold(plugin)
	})
	return command
}

func (h *host) testPluginCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "test PATH|[KIND/]NAME",
		Short: "Check that a plugin keeps the protocol and the contract of its kind",
		Example: "  percept plugins test ./percept-backbone-tiny\n" +
			"  percept plugins test resnet18 --set size=32 --set width=8",
		Args: cobra.ExactArgs(1),
	}
	command.RunE = h.wired(func(ctx context.Context, args []string) error {
		options, err := config.Options(h.sets)
		if err != nil {
			return err
		}
		kit := conformance.Kit{Compute: h.lab.Compute, Progress: h.lab.Progress, NewHost: func() (*pluginhost.Host, error) {
			return h.newPluginHost(command, h.lab.Compute, h.logger)
		}}
		reports, err := kit.Test(ctx, args[0], options)
		if err != nil {
			return err
		}
		if err := h.printer.Conformance(reports); err != nil {
			return err
		}
		return conformance.Verdict(reports)
	})
	h.setFlag(command, "an option of the plugin")
	h.deviceFlags(command)
	return command
}
