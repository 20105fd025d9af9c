package main

import (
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
