package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// numbersFlag adds a list of numbers, whose default is what it now holds. In the help that is
// written as a user would type it, where pflag has "[]" or six decimals.
func numbersFlag(flags *pflag.FlagSet, numbers *[]float64, name, usage string) {
	flags.Float64SliceVar(numbers, name, *numbers, usage)
	flags.Lookup(name).DefValue = strings.ReplaceAll(strings.Trim(fmt.Sprint(*numbers), "[]"), " ", ",")
}
