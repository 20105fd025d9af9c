package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/sdk/conformance"
)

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
