package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/ports"
)

// implyFlag turns a switch on if one of the flags that need it is given, unless it was turned off in so many words.
func implyFlag(flags *pflag.FlagSet, name string, needing ...string) error {
	implied := flags.Lookup(name)
	for _, other := range needing {
		switch flag := flags.Lookup(other); {
		case !flag.Changed || flag.Value.String() == "false":
		case implied.Changed && implied.Value.String() == "false":
			return ports.BadInput("--%s=false contradicts --%s: leave out one of them", name, other)
		default:
			return implied.Value.Set("true")
		}
	}
	return nil
}

// numbersFlag adds a list of numbers, whose default is what it now holds. In the help that is
// written as a user would type it, where pflag has "[]" or six decimals.
func numbersFlag(flags *pflag.FlagSet, numbers *[]float64, name, usage string) {
	flags.Float64SliceVar(numbers, name, *numbers, usage)
	flags.Lookup(name).DefValue = strings.ReplaceAll(strings.Trim(fmt.Sprint(*numbers), "[]"), " ", ",")
}

func (h *host) setFlag(command *cobra.Command, what string) {
	command.Flags().StringArrayVar(&h.sets, "set", nil, "override "+what+", as `key=value`; may be repeated")
}

func require(command *cobra.Command, flags ...string) {
	for _, flag := range flags {
		_ = command.MarkFlagRequired(flag)
	}
}
