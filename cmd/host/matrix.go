package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/localjobs"
	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/jobs"
	"github.com/percept-vision/percept/ports"
)

// runMatrix does a matrix's jobs in this process.
func (b *batch) runMatrix(out string) error {
	overview, err := runfolder.ClaimMatrix(out, b.Name, b.Jobs)
	if err != nil {
		return err
	}
	defer overview.Release()
	if out == "" {
		b.madeOut = overview.Folder()
	}
	results := runfolder.Jobs(overview.Folder())
	matrix, err := b.link(results, experiment.NewValidator())
	if err != nil {
		return err
	}
	all, err := matrix.Jobs(b.freeze, b.Resources)
	if err != nil {
		return err
	}
	local := localjobs.Executor{
		Worker: worker{b, results}, Warn: b.warn,
		Announce: func(number, total int, name string) { terminal.PrintStep(os.Stderr, "Run", number, total, name) },
	}
	if err = local.Submit(b.command.Context(), all); b.command.Context().Err() != nil {
		b.printResume()
	}
	return err
}

// link finds which runs wait for others, and validates them all as far as that can be done now.
func (b *batch) link(results runfolder.Jobs, validator experiment.Validator) (jobs.Matrix, error) {
	matrix, err := jobs.Link(b.Jobs, results)
	if err != nil {
		return matrix, fmt.Errorf("%s: %w", b.path, err)
	}
	b.Jobs = matrix.StandIns()
	if err := b.validate(validator, true); err != nil {
		return matrix, err
	}
	matrix.Adopt(b.Jobs)
	for _, run := range slices.DeleteFunc(slices.Clone(matrix.Runs), matrix.Waits) {
		if err := runfolder.Unchanged(results.Of(run.Name), validator.Resolved(run)); err != nil {
			return matrix, err
		}
	}
	left := slices.DeleteFunc(slices.Clone(b.Jobs), func(job experiment.Job) bool { return results.HasFinished(job.Name) })
	if len(left) > 0 {
		if err := (machine.Room{Folder: string(results), Reused: string(results), Warn: b.warn}).Afford(validator.Needed(left)); err != nil {
			return matrix, err
		}
	}
	for _, run := range matrix.Scoring() {
		if err := b.do(run, func(ctx context.Context) error {
			_, err := b.data.OpenTest(ctx, cmp.Or(run.Config.Data.Folder, run.Config.Data.Name), nil, 0)
			return err
		}); err != nil {
			return matrix, err
		}
	}
	return matrix, nil
}

// leaveOutWaiting keeps what can be timed before any run has trained.
func (b *batch) leaveOutWaiting() error {
	matrix, err := jobs.Link(b.Jobs, runfolder.Jobs(os.DevNull))
	if err != nil {
		return fmt.Errorf("%s: %w", b.path, err)
	}
	b.Jobs = matrix.StandIns()
	for _, run := range matrix.Scoring() {
		b.warn(fmt.Sprintf("the run %s is left out, since its weights are yet to be trained", run.Name))
		b.Jobs = slices.DeleteFunc(b.Jobs, func(job experiment.Job) bool { return job.Name == run.Name })
	}
	return nil
}

func (b *batch) freeze(run experiment.Config) (ports.FrozenConfig, error) {
	return config.Freeze(b.path, run, run.AsPaths)
}

// worker is the jobs.Worker of every executor.
type worker struct {
	*batch
	results runfolder.Jobs
}

func (w worker) Run(ctx context.Context, job ports.Job) (err error) {
	w.command.SetContext(ctx)
	if w.Plan, err = config.Thaw(job); err != nil {
		return err
	}
	w.path = job.Config.Source
	if w.isStudy() {
		return w.runStudy(string(w.results), strings.Fields(job.Part))
	}
	_, _, err = w.run(w.Jobs[0], w.results.Of(job.Folder))
	return err
}

func (w worker) Gather(_ context.Context, runs, warnings []string) error {
	overview, err := runfolder.ClaimOverview(string(w.results), "")
	if err != nil {
		return err
	}
	var folders []string
	for _, run := range runs {
		folders = append(folders, w.results.Of(run))
	}
	// The folder may hold other cases from before.
	return w.compare(append(folders, overview.Folder()), overview, warnings)
}
