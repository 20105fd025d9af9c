package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/slurm"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/jobs"
	"github.com/percept-vision/percept/ports"
)

const jobName, workFlag = "job", "work"

// handedOn are the flags of run that its jobs get too.
var handedOn = []string{"kernels", "save-every", "plugin-timeout"}

func newSlurm(out string) *slurm.Executor {
	return &slurm.Executor{Results: out, Finished: runfolder.Jobs(out).Finished}
}

func waitFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("wait", false, "return only when Slurm's jobs have ended, and fail unless all have finished")
}

// submit is run with the executor slurm.
func (b *batch) submit(out string, wait bool) error {
	if b.command.Flags().Changed("threads") {
		return ports.BadInput("a job has as many threads as CPUs: set slurm.cpus in place of --threads")
	}
	ctx, results := b.command.Context(), runfolder.Jobs(cmp.Or(out, runfolder.Usual(b.Name)))
	cluster, err := b.cluster(results)
	if err != nil {
		return err
	}
	release, err := cluster.Reserve(ctx)
	if err != nil {
		return err
	}
	defer release()
	b.isLogin = true
	list := b.runJobs
	if b.isStudy() {
		list = b.studyJobs
	}
	all, err := list(results)
	if err != nil {
		return err
	}
	submitted, err := jobs.Dispatch(ctx, cluster, results, all)
	if err != nil {
		return err
	}
	release()
	return b.showJobs(ctx, cluster, wait, &submitted)
}

func (b *batch) cluster(results runfolder.Jobs) (*slurm.Executor, error) {
	self, err := os.Executable()
	cluster := newSlurm(string(results))
	cluster.Title, cluster.Programs, cluster.Command = b.Name, []string{self}, []string{jobName}
	if adapter, err := pluginhost.FindDevice(ports.DeviceCUDA); err == nil {
		cluster.Programs = append(cluster.Programs, adapter)
	}
	b.command.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(handedOn, flag.Name) {
			cluster.Command = append(cluster.Command, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return cluster, err
}

// runJobs downloads what a classifier's runs need, and refuses a folder that holds other runs.
func (b *batch) runJobs(results runfolder.Jobs) ([]ports.Job, error) {
	if b.Matrix {
		if _, err := runfolder.ClaimMatrix(string(results), b.Name, b.Jobs); err != nil {
			return nil, err
		}
	}
	validator := experiment.NewValidator()
	validator.Light = true
	matrix, err := b.link(results, validator)
	if err != nil {
		return nil, err
	}
	finished, err := matrix.Finished(results)
	if err != nil {
		return nil, err
	}
	for _, run := range finished {
		if err := b.verify(run, results.Of(run.Name)); err != nil {
			return nil, err
		}
	}
	return matrix.Jobs(b.freeze, b.Resources)
}

// verify holds a finished run to its data, since no job will.
func (b *batch) verify(run experiment.Job, path string) error {
	folder, err := runfolder.Open(runfolder.Request{Path: path})
	if err != nil {
		return err
	}
	defer folder.Close()
	return b.do(run, func(ctx context.Context) error { return b.lab.Verify(ctx, run.Config, b.sources(true), folder) })
}

func (h *host) showJobs(ctx context.Context, cluster *slurm.Executor, wait bool, submitted *int) error {
	if wait {
		if err := jobs.Wait(ctx, cluster, terminal.NewProgress(os.Stderr)); err != nil {
			return err
		}
	}
	statuses, err := cluster.Status(ctx)
	if err != nil {
		return err
	}
	shown := terminal.Jobs{Folder: cluster.Results, Submitted: submitted, Page: runfolder.Jobs(cluster.Results).Page(), Jobs: statuses}
	if err := h.printer.Jobs(shown); err != nil || !wait {
		return err
	}
	return jobs.Unfinished(statuses)
}

func (h *host) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "status FOLDER",
		Short:   "Show the jobs that were submitted to Slurm for a folder of results, and why any failed",
		Example: "  percept status runs/table-6",
		Args:    cobra.ExactArgs(1),
	}
	wait := waitFlag(command)
	command.RunE = h.wired(func(ctx context.Context, args []string) error { return h.showJobs(ctx, newSlurm(args[0]), *wait, nil) })
	return command
}

func (h *host) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "cancel FOLDER",
		Short:   "Stop the Slurm jobs of a folder of results, which first save their work",
		Example: "  percept cancel runs/table-6",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			cluster := newSlurm(args[0])
			if err := jobs.CancelAll(ctx, cluster); err != nil {
				return err
			}
			return h.showJobs(ctx, cluster, false, nil)
		}),
	}
}

// jobCommand is what a job's script runs.
func (h *host) jobCommand() *cobra.Command {
	command := &cobra.Command{Use: jobName + " ARRAY", Short: "Do one of Slurm's jobs", Hidden: true, Args: cobra.ExactArgs(1)}
	isWorker := command.Flags().Bool(workFlag, false, "do the work, and leave the requeueing to the parent")
	h.deviceFlags(command)
	h.saveEveryFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		// Slurm, and not the user, goes on with a job.
		h.started, h.toldResume, h.printer = true, true, terminal.Printer{Out: os.Stdout}
		task, err := slurm.OpenTask(args[0])
		if err != nil {
			return err
		}
		if !*isWorker {
			return task.Supervise(command.Context(), slices.Concat(os.Args, []string{"--" + workFlag}))
		}
		return task.Work(command.Context(), newSlurm(task.Results()), worker{&batch{host: h, command: command}, runfolder.Jobs(task.Results())})
	}
	return command
}
