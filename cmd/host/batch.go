package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// batch is the runs of one config.
type batch struct {
	*host
	config.Plan
	command *cobra.Command
	path    string
	// found is the device that auto took, which then serves every run.
	found string
	// isLogin is set on a cluster's login node, which has no GPU and is not there to compute.
	isLogin bool
}

// planned makes a command work on the runs of the config that is its argument.
func (h *host) planned(command *cobra.Command, work func(*batch) error) *cobra.Command {
	var cases []string
	command.Flags().StringSliceVar(&cases, "case", nil, "take only the matrix's cases of these `names`")
	h.setFlag(command, "a key of the config")
	h.deviceFlags(command)
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(_ *cobra.Command, args []string) error {
		h.started = true
		sets := slices.Clone(h.sets)
		for _, name := range []string{deviceFlag, precisionFlag} {
			if flag := command.Flags().Lookup(name); flag.Changed {
				sets = append(sets, name+"="+flag.Value.String())
			}
		}
		plan, err := config.Load(args[0], config.Overrides{Environment: os.Environ(), Sets: sets, Cases: cases, Plugins: h.pluginSources})
		if err != nil {
			return err
		}
		return work(&batch{host: h, Plan: plan, command: command, path: args[0]})
	}
	return command
}

// do gives a job a device and plugins of its own, so that it leaves the next no memory and no dead process.
func (b *batch) do(job experiment.Job, work func(ctx context.Context) error) error {
	defer debug.FreeOSMemory()
	b.device.Name, b.device.Precision = job.Config.Device, job.Config.Precision
	if b.isLogin {
		b.device.Name, b.device.Precision, b.device.CPU.Threads, b.device.CPU.Kernels = ports.DeviceCPU, ports.Float32, 1, "auto"
	}
	b.pluginSources = job.Config.Plugins
	isAuto := b.device.Name == ports.DeviceAuto
	if isAuto && b.found != "" {
		b.device.Name = b.found
	}
	return b.wired(func(ctx context.Context, _ []string) error {
		if isAuto {
			b.found = b.lab.Compute.Device().Name
		}
		if err := job.Blame(work(ctx)); err != nil {
			return fmt.Errorf("%s: %w", b.path, err)
		}
		return nil
	})(b.command, nil)
}

// validate finds the mistakes of every run of a matrix before any starts.
func (b *batch) validate(validator experiment.Validator, download bool) error {
	for i, job := range b.Jobs {
		if validator.Knows(job) {
			continue
		}
		b.announce("Checking", i)
		if err := b.do(job, func(ctx context.Context) error { return validator.Add(ctx, b.lab, job, b.sources(download)) }); err != nil {
			return err
		}
	}
	if err := validator.Finish(b.Jobs); err != nil {
		return fmt.Errorf("%s: %w", b.path, err)
	}
	return nil
}

func (b *batch) announce(what string, job int) {
	if b.Matrix {
		terminal.PrintStep(os.Stderr, what, job+1, len(b.Jobs), b.Jobs[job].Name)
	}
}
