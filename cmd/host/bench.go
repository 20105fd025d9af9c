package main

import (
	"context"
	"errors"
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

func (h *host) benchCommand() *cobra.Command {
	var request experiment.BenchRequest
	var size int
	var profile string
	command := &cobra.Command{
		Use:     "bench BACKBONE",
		Short:   "Time a backbone's training step or its inference",
		Example: "  percept bench icpnet --mode train --batch 8 --size 112 --set width=16",
		Args:    cobra.ExactArgs(1),
	}
	command.RunE = h.wired(func(ctx context.Context, args []string) (err error) {
		request.Backbone = args[0]
		if request.Options, err = config.Options(h.sets); err != nil {
			return err
		}
		if command.Flags().Changed("size") {
			request.Options["size"] = size
		}
		throughput, err := h.lab.Bench(ctx, request, func(timed func() error) error { return profiled(profile, timed) })
		if err != nil {
			return err
		}
		return h.printer.Throughput(throughput)
	})
	command.Flags().StringVar(&request.Mode, "mode", experiment.BenchTrain, "train or infer")
	command.Flags().IntVar(&request.Batch, "batch", 8, "pictures in a step")
	command.Flags().IntVar(&size, "size", 0, "side of the input in pixels (default: the backbone's own)")
	command.Flags().IntVar(&request.Steps, "steps", 3, "timed steps, after one to warm up; the fastest counts")
	command.Flags().StringVar(&profile, "cpuprofile", "", "write a pprof profile of the timed steps to this `file`")
	command.Flags().BoolVar(&h.device.Profile, "profile", false, "time each kind of kernel, which slows the steps")
	h.setFlag(command, "an option of the backbone")
	h.deviceFlags(command)
	return command
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return ports.BadInput("cannot write the profile: %w", err)
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
