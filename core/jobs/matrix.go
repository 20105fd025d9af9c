package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// Report names the last job. No run or part has a name in brackets.
const Report = "(report)"

// Places says where the runs of a matrix go.
type Places interface {
	// Weights is the absolute path of those that a run trains.
	Weights(run string) string
	HasFinished(run string) bool
}

// Matrix is the runs of a config, and which of them wait for the weights of others.
type Matrix struct {
	// Runs have paths in place of the names of cases.
	Runs []experiment.Job
	// awaited has the unfinished run that trains each path's weights.
	awaited map[string]experiment.Job
	// stages counts the runs that must go before each, one after another.
	stages map[string]int
}

// Link finds the runs that read other runs' weights, whether they name them by case or by path.
func Link(runs []experiment.Job, places Places) (Matrix, error) {
	m := Matrix{Runs: slices.Clone(runs), awaited: map[string]experiment.Job{}, stages: map[string]int{}}
	for i := range m.Runs {
		var err error
		m.Runs[i].Config = m.Runs[i].Config.WithWeights(func(weights string) string {
			name, isCase := strings.CutPrefix(weights, experiment.CasePrefix)
			if !isCase {
				return weights
			}
			at := slices.IndexFunc(runs, func(run experiment.Job) bool { return run.Name == name })
			if at >= 0 && !runs[at].Config.Trains() {
				err = ports.BadInput("it needs the weights of the run %s, which trains none", name)
			} else if at < 0 && !places.HasFinished(name) {
				err = ports.BadInput("it needs the weights of the run %s, which has not finished: add its case to --case", name)
			}
			return places.Weights(name)
		})
		if err != nil {
			return m, runs[i].Blame(err)
		}
	}
	for _, run := range m.Runs {
		if run.Name != "" && run.Config.Trains() && !places.HasFinished(run.Name) {
			m.awaited[places.Weights(run.Name)] = run
		}
	}
	for _, run := range m.Runs {
		if err := m.place(run); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (m Matrix) needs(run experiment.Job) (needs []experiment.Job) {
	for _, weights := range append([]string{run.Config.Weights}, run.Config.Report.Beside...) {
		if source, waits := m.awaited[weights]; waits {
			needs = append(needs, source)
		}
	}
	return needs
}

// Waits reports whether a run reads weights that are yet to be trained.
func (m Matrix) Waits(run experiment.Job) bool { return len(m.needs(run)) > 0 }

func (m Matrix) place(run experiment.Job) error {
	const visiting = -1
	switch stage, known := m.stages[run.Name]; {
	case stage == visiting:
		return run.Blame(ports.BadInput("it waits for its own weights, or for a run that does"))
	case known:
		return nil
	}
	m.stages[run.Name] = visiting
	stage := 0
	for _, source := range m.needs(run) {
		if err := m.place(source); err != nil {
			return err
		}
		stage = max(stage, m.stages[source.Name]+1)
	}
	m.stages[run.Name] = stage
	return nil
}

// StandIns has a job for each run that can be checked now. A run that scores weights which are yet to
// be trained gives way to the run that trains them.
func (m Matrix) StandIns() []experiment.Job {
	all := slices.Clone(m.Runs)
	for i, run := range all {
		if source, waits := m.awaited[run.Config.Weights]; waits {
			all[i].Config = source.Config
			all[i].Config.Report = run.Config.Report
		}
		all[i].Config.Report.Beside = slices.DeleteFunc(slices.Clone(run.Config.Report.Beside), func(weights string) bool { return m.awaited[weights].Name != "" })
	}
	return all
}

// Scoring lists the runs that have given way to a stand-in.
func (m Matrix) Scoring() []experiment.Job {
	return slices.DeleteFunc(slices.Clone(m.Runs), func(run experiment.Job) bool { return m.awaited[run.Config.Weights].Name == "" })
}

// Finished lists the runs that have results, and refuses one whose results rest on weights that are now to be trained again.
func (m Matrix) Finished(places Places) (finished []experiment.Job, err error) {
	for _, run := range m.Runs {
		if !places.HasFinished(run.Name) {
			continue
		}
		if needs := m.needs(run); needs != nil {
			return nil, run.Blame(ports.BadInput("its results are of earlier weights of the run %s, which is to be trained again: remove its folder too", needs[0].Name))
		}
		finished = append(finished, run)
	}
	return finished, nil
}

// Adopt takes over what checking has settled in the stand-ins: the layers that each model has.
func (m Matrix) Adopt(standIns []experiment.Job) {
	for i, checked := range standIns {
		m.Runs[i].Config.Report.GradCAM = checked.Config.Report.GradCAM
	}
}

// Jobs has one for each run, and a last that compares them, with resources of its own. A lone run is a job by itself.
func (m Matrix) Jobs(freeze func(experiment.Config) (ports.FrozenConfig, error), comparing ports.Resources) (all []ports.Job, err error) {
	runs := slices.Clone(m.Runs)
	slices.SortStableFunc(runs, func(a, b experiment.Job) int { return m.stages[a.Name] - m.stages[b.Name] })
	for _, run := range runs {
		job := ports.Job{Name: cmp.Or(run.Name, "run"), Stage: "runs", Folder: run.Name, Resources: run.Resources}
		if stage := m.stages[run.Name]; stage > 0 {
			job.Stage = fmt.Sprint("runs-", stage+1)
		}
		for _, source := range m.needs(run) {
			job.Needs = append(job.Needs, source.Name)
		}
		if job.Config, err = freeze(run.Config); err != nil {
			return nil, err
		}
		all = append(all, job)
	}
	if runs[0].Name == "" {
		return all, nil
	}
	return append(all, ports.Job{Name: Report, Stage: "report", Gathers: true, Resources: comparing}), nil
}
