package scans

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/adapters/bids"
	"github.com/percept-vision/percept/adapters/nifti"
	"github.com/percept-vision/percept/core/preprocess"
	"github.com/percept-vision/percept/ports"
)

func (d *description) files() (runs []bids.Files, warnings []string, err error) {
	if d.BIDS != "" {
		return bids.Find(bids.Query{Raw: d.path(d.BIDS), Prepared: d.path(d.FMRIPrep), Subject: d.Subject, Space: d.Space, Tasks: d.Task, Sessions: d.Session})
	}
	for _, run := range d.Runs {
		bold := d.path(run.Bold)
		if slices.ContainsFunc(runs, func(other bids.Files) bool { return other.Bold == bold }) {
			return nil, nil, ports.BadInput("the run %q is listed twice", bold)
		}
		runs = append(runs, bids.Files{Bold: bold, Events: d.path(run.Events), Confounds: d.path(run.Confounds), Sidecars: bids.Sidecar(bold)})
	}
	return runs, nil, nil
}

// run reads all but the voxels.
func (d *description) run(files bids.Files, area Area) (run preprocess.Run, err error) {
	image, err := nifti.Open(files.Bold)
	if err != nil {
		return run, err
	}
	defer image.Close()
	if err := area.check(image.Grid, files.Bold); err != nil {
		return run, err
	}
	if image.Volumes == 1 {
		return run, ports.BadInput("%q has one volume, and a run has many", files.Bold)
	}
	run = preprocess.Run{Name: filepath.Base(files.Bold), Session: files.Session(), Volumes: image.Volumes}
	run.Read = func(ctx context.Context) ([][]float64, error) {
		return readVolumes(ctx, files.Bold, area.Voxels, run.Volumes)
	}
	if run.RepetitionTime, err = d.repetitionTime(files, image.RepetitionTime); err != nil {
		return run, err
	}
	if run.Events, run.Responses, err = bids.ReadEvents(files.Events, d.Labelling); err != nil {
		return run, err
	}
	run.Confounds, run.Translations, err = d.confounds(files, run.Volumes)
	return run, err
}

func (d *description) repetitionTime(files bids.Files, inHeader float64) (float64, error) {
	const shortest, longest = 0.01, 60
	seconds := d.RepetitionTime
	if seconds == 0 {
		stated, sidecar, err := bids.RepetitionTime(files.Sidecars)
		if err != nil {
			return 0, err
		}
		if stated != 0 && inHeader != 0 && math.Abs(stated-inHeader) > 1e-3*stated {
			return 0, ports.BadInput("the repetition time is %g s in %q, but %g s in the header of %q: set repetition_time to the right one", stated, sidecar, inHeader, files.Bold)
		}
		seconds = cmp.Or(stated, inHeader)
	}
	switch {
	case seconds == 0:
		return 0, ports.BadInput("%q has no repetition time with a unit, and no sidecar gives one: set repetition_time, in seconds", files.Bold)
	case !(seconds >= shortest && seconds <= longest):
		return 0, ports.BadInput("the repetition time of %q is %g s, which is not from %g to %d: set repetition_time, in seconds", files.Bold, seconds, shortest, longest)
	}
	return seconds, nil
}

func (d *description) confounds(files bids.Files, volumes int) (regressors, translations [][]float64, err error) {
	wanted := slices.Clone(d.Regress)
	if d.Exclude.Translation != nil {
		wanted = append(wanted, bids.Motion[:3]...)
	}
	if len(wanted) == 0 {
		return nil, nil, nil
	}
	if files.Confounds == "" {
		return nil, nil, ports.BadInput("%q has no file of confounds. To do without, write regress: [] and exclude: {translation: null}", files.Bold)
	}
	courses, err := bids.ReadConfounds(files.Confounds, wanted, volumes)
	if err != nil {
		return nil, nil, err
	}
	return courses[:len(d.Regress)], courses[len(d.Regress):], nil
}

// readVolumes takes memory as the volumes arrive, so a header cannot claim it for volumes that are not there.
func readVolumes(ctx context.Context, file string, voxels []int, count int) (volumes [][]float64, err error) {
	image, err := nifti.Open(file)
	if err != nil {
		return nil, err
	}
	defer image.Close()
	for range count {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		volume, err := image.Read(voxels)
		if err != nil {
			return nil, err
		}
		volumes = append(volumes, volume)
	}
	return volumes, nil
}
