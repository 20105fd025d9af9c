package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) checkCommand() *cobra.Command {
	return h.planned(&cobra.Command{
		Use:     "check CONFIG",
		Short:   "Validate a config, and estimate the time and memory of its runs",
		Example: "  percept check configs/icpnet-mnist.yaml --set training.epochs=10",
	}, func(b *batch) error {
		if b.isStudy() {
			return b.checkStudy()
		}
		if !b.Matrix {
			forecast, err := b.check(b.Jobs[0])
			if err != nil {
				return err
			}
			return h.printer.Forecast(forecast)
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
		return h.printer.MatrixForecast(forecast)
	})
}

func (b *batch) check(job experiment.Job) (forecast experiment.Forecast, err error) {
	err = b.do(job, func(ctx context.Context) (err error) {
		forecast, err = b.lab.Check(ctx, job.Config, b.sources(false))
		return err
	})
	return forecast, err
}
