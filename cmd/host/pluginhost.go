package main

import (
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
)

const timeoutFlag = "plugin-timeout"

func (h *host) pluginFlags(root *cobra.Command) {
	root.PersistentFlags().Func("plugin", "use the plugin at this `path`, which runs with your rights, as [KIND/NAME=]PATH[@sha256:HEX]; may be repeated", func(flag string) error {
		source, err := pluginhost.ParseSource(flag)
		if err == nil {
			h.pluginSources, err = pluginhost.JoinSources(h.pluginSources, []ports.PluginSource{source})
		}
		return err
	})
	root.PersistentFlags().String(timeoutFlag, os.Getenv(pluginhost.TimeoutVariable),
		"end a plugin that gives no answer for this `time`, such as 90s or 2h (default: after 5m in which it does no work either)")
}

func (h *host) newPlugins(command *cobra.Command, lifecycle fx.Lifecycle, device ports.Compute, logger *zap.Logger) (ports.Plugins, error) {
	plugins, err := h.newPluginHost(command, device, logger)
	if err != nil {
		return nil, err
	}
	lifecycle.Append(fx.StopHook(plugins.Close))
	return plugins, nil
}

func (h *host) newPluginHost(command *cobra.Command, device ports.Compute, logger *zap.Logger) (*pluginhost.Host, error) {
	plugins, err := pluginhost.New(builtin.All(), device, logger)
	if err != nil {
		return nil, err
	}
	if plugins.Timeout, err = pluginhost.ParseTimeout(command.Flag(timeoutFlag).Value.String()); err != nil {
		return nil, err
	}
	return plugins, plugins.Name(h.pluginSources...)
}
