package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/slurm"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

func (h *host) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "check CONFIG",
		Short:   "Validate a config, estimate its time, and see that there is memory and disk for it",
		Example: "  percept check configs/icpnet-mnist.yaml --set training.epochs=10 --out runs/icpnet",
	}
	var out string
	command.Flags().StringVar(&out, "out", "", "`folder` in which the run will be, whose disk is checked (default: runs, with a warning at most)")
	return h.planned(command, func(b *batch) error {
		if b.isStudy() {
			return b.checkStudy(out)
		}
		if !b.Matrix {
			forecast, err := b.check(b.Jobs[0])
			if err != nil {
				return err
			}
			return cmp.Or(h.printer.Forecast(forecast), b.judge(forecast, out))
		}
		if err := b.leaveOutWaiting(); err != nil {
			return err
		}
		if err := b.validate(experiment.NewValidator(), false); err != nil {
			return err
		}
		forecast, err := experiment.CheckMatrix(b.Name, b.Jobs, func(i int) (experiment.Forecast, error) {
			b.announce("Timing", i)
			return b.check(b.Jobs[i])
		})
		if err != nil {
			return err
		}
		return cmp.Or(h.printer.MatrixForecast(forecast), b.judge(forecast, out))
	})
}

type forecast interface{ Needed() ports.Needs }

// judge refuses a forecast that does not fit. It only warns of a folder that was not named, and of the memory of a cluster's jobs.
func (b *batch) judge(f forecast, out string) error {
	needs, memory := f.Needed(), machine.Memory()
	isSubmitted := b.Executor == experiment.Slurm
	if isSubmitted {
		memory = slurm.MemoryBytes(b.Resources)
	}
	warnIf := func(isDoubtful bool, err error) error {
		if err == nil || !isDoubtful {
			return err
		}
		b.warn(err.Error())
		return nil
	}
	lacksMemory := warnIf(isSubmitted, machine.AffordMemory(needs, memory))
	needs.MemoryBytes = 0
	return cmp.Or(lacksMemory, warnIf(out == "", runfolder.RoomAt(out, b.warn).Afford(needs)))
}

func (b *batch) check(job experiment.Job) (forecast experiment.Forecast, err error) {
	err = b.do(job, func(ctx context.Context) (err error) {
		forecast, err = b.lab.Check(ctx, job.Config, b.sources(false))
		return err
	})
	return forecast, err
}
