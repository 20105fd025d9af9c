package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/plugins/builtin"
)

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
