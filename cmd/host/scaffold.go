package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/release"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
)

// unwired runs a command that needs no device and no plugin.
func (h *host) unwired(work func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		h.started, h.printer = true, terminal.Printer{Out: os.Stdout, JSON: h.json}
		return work(args)
	}
}

// versionFlag is not cobra's own, which knows nothing of --json.
func (h *host) versionFlag(root *cobra.Command) {
	wanted := root.Flags().Bool("version", false, "print the program's version")
	root.RunE = h.unwired(func([]string) error {
		if *wanted {
			return h.printer.Version(release.Current())
		}
		return root.Help()
	})
}

func (h *host) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [FOLDER]",
		Short:   "Write the example configs and their JSON Schema to the subfolder configs, replacing nothing",
		Example: "  percept init\n  percept run configs/quickstart.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: h.unwired(func(args []string) error {
			examples, err := scaffold.WriteExamples(cmp.Or(strings.Join(args, ""), "."), builtin.All())
			if err != nil {
				return err
			}
			return h.printer.Examples(examples)
		}),
	}
}

func (h *host) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of configs, for editors",
		Example: "  percept schema > percept.schema.json",
		Args:    cobra.NoArgs,
		RunE: h.unwired(func([]string) error {
			schema, err := scaffold.Schema(builtin.All())
			if err == nil {
				_, err = os.Stdout.Write(schema)
			}
			return err
		}),
	}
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
