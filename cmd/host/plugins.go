package main

import (
	"context"

	"github.com/spf13/cobra"
)

func (h *host) pluginsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "plugins",
		Short:   "Find, write and test plugins",
		Example: "  percept plugins list",
		// Without these two, an unknown subcommand would pass as a request for help.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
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
	command.AddCommand(h.newPluginCommand(), h.testPluginCommand())
	return command
}
