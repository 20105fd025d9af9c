package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

func (h *host) runCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Train and score a model or a matrix of them, or run a study of brain data, and write a report",
		Example: "  percept run configs/quickstart.yaml --out runs/no-edges --set losses.hed.weight=0\n" +
			"  percept run configs/paper/table-6.yaml --case resnet18,icpnet --set 'matrix.seed=[1, 2, 3]'\n" +
			"  percept run configs/paper/table-6.yaml --set executor=slurm --set slurm.gpus=1 --out runs/table-6\n" +
			"  percept run configs/decoding/digits.yaml\n" +
			"  percept run configs/reconstruction/demo.yaml",
	}
	command.Flags().StringVar(&out, "out", "", "`folder` for the results, where a stopped run goes on (default: a new one under runs)")
	h.saveEveryFlag(command)
	wait := waitFlag(command)
	return h.planned(command, func(b *batch) error {
		if b.Executor == experiment.Slurm {
			return b.submit(out, *wait)
		}
		if b.isStudy() {
			return b.runStudy(out, nil)
		}
		if b.Matrix {
			return b.runMatrix(out)
		}
		run, folder, err := b.run(b.Jobs[0], out)
		if err != nil {
			return err
		}
		return h.printer.Run(run, folder.Path(), folder.Page())
	})
}

func (b *batch) run(job experiment.Job, out string) (run results.Run, folder *runfolder.Folder, err error) {
	err = b.do(job, func(ctx context.Context) error {
		return b.inFolder(ctx, runfolder.Request{Path: out, Name: job.Config.Name}, func(opened *runfolder.Folder) (err error) {
			folder = opened
			run, err = b.lab.Run(ctx, job.Config, b.sources(true), folder)
			return err
		})
	})
	return run, folder, err
}
