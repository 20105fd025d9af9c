package main

import (
	"github.com/spf13/cobra"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
)

func (h *host) pluginFlags(root *cobra.Command) {
	root.PersistentFlags().Func("plugin", "use the plugin at this `path`, which runs with your rights, as [KIND/NAME=]PATH[@sha256:HEX]; may be repeated", func(flag string) error {
		source, err := pluginhost.ParseSource(flag)
		if err == nil {
			h.pluginSources, err = pluginhost.JoinSources(h.pluginSources, []ports.PluginSource{source})
		}
		return err
	})
}

func (h *host) newPlugins(lifecycle fx.Lifecycle, device ports.Compute, logger *zap.Logger) (ports.Plugins, error) {
	plugins, err := pluginhost.New(builtin.All(), device, logger)
	if err != nil {
		return nil, err
	}
	lifecycle.Append(fx.StopHook(plugins.Close))
	return plugins, plugins.Name(h.pluginSources...)
}
