// Command host is the program percept: its commands, and the wiring of the core to the adapters.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/release"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

const (
	exitFailure  = 1
	exitBadInput = 2
)

func main() {
	if sdk.Requested() {
		sdk.Serve(builtin.All()...)
	}
	os.Exit(execute())
}

func execute() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Listening for a hang-up would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	// It listens until the end, so that a repeated signal does not take the place of the exit status.
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	// A second Ctrl-C ends the program at once. A scheduler may repeat SIGTERM, which must not cut a save short.
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })

	h := &host{logger: terminal.NewLogger(os.Stderr)}
	root := &cobra.Command{
		Use:           "percept",
		Short:         "A laboratory for illusory perception",
		Example:       "  percept init\n  percept run configs/quickstart.yaml",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&h.json, "json", false, "print one JSON document on standard output")
	h.pluginFlags(root)
	root.AddCommand(
		h.initCommand(), h.schemaCommand(), h.checkCommand(), h.runCommand(), h.reportCommand(),
		h.statusCommand(), h.cancelCommand(), h.jobCommand(),
		h.predictCommand(), h.evaluateCommand(), h.layersCommand(), h.featuresCommand(), h.benchCommand(), h.stimuliCommand(),
		h.preprocessCommand(), h.decodeCommand(), h.generatorCommand(), h.reconstructCommand(), h.measureCommand(),
		h.pluginsCommand(),
	)
	h.versionFlag(root)
	addCompletions(root)

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case !h.started:
		err = ports.BadInput("%w\nSee '%s --help'.", err, command.CommandPath())
	}
	terminal.PrintError(os.Stderr, err)
	if ports.IsBadInput(err) {
		return exitBadInput
	}
	return exitFailure
}

// group makes a command hold others. An unknown one would otherwise pass as a request for help.
func group(command *cobra.Command, members ...*cobra.Command) *cobra.Command {
	command.Args, command.RunE = cobra.NoArgs, func(*cobra.Command, []string) error { return command.Help() }
	command.AddCommand(members...)
	return command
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
