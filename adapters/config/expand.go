package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
)

const (
	// MaxRuns is the size of the largest matrix.
	MaxRuns = 1000

	weightsKey = "weights"
	besideKey  = "report.beside"
	networkKey = "network.weights"
	subjectKey = "simulation.network.weights"
	// runPlaceholder stands in a matrix's weights for the name of each run's folder.
	runPlaceholder = "{run}"
)

// cell is one run of a matrix: a case, and a value on each axis.
type cell struct {
	variant
	values []assignment
}

func (s *source) expand(overrides Overrides) (plan Plan, err error) {
	if overrides.Sets, err = s.matrix.takeSets(overrides.Sets); err != nil {
		return plan, err
	}
	plan.Matrix = len(s.matrix.cases)+len(s.matrix.axes) > 0
	all := matrix{cases: slices.Clone(s.matrix.cases)}
	if err := s.matrix.pick(overrides.Cases); err != nil {
		return plan, err
	}
	cells, err := s.cells(overrides)
	if err != nil {
		return plan, err
	}
	byConfig, names := map[string]string{}, map[string]bool{}
	for _, at := range cells {
		job := experiment.Job{Name: at.folderName()}
		if job.Config, err = s.build(at, overrides); err != nil {
			return plan, job.Blame(err)
		}
		if plan.Matrix {
			job.Name = unused(cmp.Or(job.Name, "run"), names)
			job.Config.Weights = strings.ReplaceAll(job.Config.Weights, runPlaceholder, job.Name)
		}
		if job.Resources, err = plan.takeExecution(&job.Config.Execution, job.Config.Device); err != nil {
			return plan, job.Blame(err)
		}
		if err := nameSiblings(&job, at, all); err != nil {
			return plan, job.Blame(err)
		}
		if err := checkTraining([]experiment.Job{job}, Overrides{Sets: at.sets}); err != nil {
			return plan, job.Blame(err)
		}
		name := job.Config.Name
		plan.Name, job.Config.Name = cmp.Or(plan.Name, name), ""
		text, err := Marshal(job.Config)
		if err != nil {
			return plan, err
		}
		if twin, ok := byConfig[string(text)]; ok {
			return plan, fmt.Errorf("the runs %s and %s would be the same: override one case with --set matrix.cases.NAME.KEY=value, or pick one with --case", twin, job.Name)
		}
		job.Config.Name = at.title(name)
		byConfig[string(text)] = job.Name
		plan.Jobs = append(plan.Jobs, job)
	}
	// What lies beneath the cases need not be a whole config.
	shared, _ := s.build(cell{}, overrides)
	if plan.Resources, err = resourcesOf(shared.Execution, shared.Device); err != nil {
		return plan, err
	}
	return plan, checkTraining(plan.Jobs, overrides)
}

// alone gives the overrides with no config beneath them.
func (o Overrides) alone() (layers, error) {
	overridden := newLayers(classification)
	err := mergeOverrides(overridden, o.Environment, o.Sets)
	// Naming a loss gives it a default weight, which is no override.
	overridden.SetDefault("losses", nil)
	return overridden, err
}

// checkTraining refuses overrides of a training that does not take place.
func checkTraining(jobs []experiment.Job, overrides Overrides) error {
	overridden, err := overrides.alone()
	if err != nil || slices.ContainsFunc(jobs, func(job experiment.Job) bool { return job.Config.Trains() }) {
		return err
	}
	for _, key := range []string{"training", "losses", "teacher", "data.train_limit"} {
		if overridden.IsSet(key) {
			return fmt.Errorf("the override of %s would have no effect: the config has %s or an observer, so nothing is trained", key, weightsKey)
		}
	}
	return nil
}

// cells lists the runs, with the last axis changing fastest. An override takes the place of an axis
// on its key.
func (s *source) cells(overrides Overrides) ([]cell, error) {
	overridden, err := overrides.alone()
	if err != nil {
		return nil, err
	}
	cells := []cell{{}}
	if len(s.matrix.cases) > 0 {
		cells = nil
		for _, v := range s.matrix.cases {
			cells = append(cells, cell{variant: v})
		}
	}
	var axes []axis
	count := float64(len(cells))
	for _, a := range s.matrix.axes {
		value := overridden.Get(a.key)
		if _, isSection := value.(map[string]any); value == nil || isSection {
			axes, count = append(axes, a), count*float64(len(a.values))
		} else if a.fromFlag {
			return nil, fmt.Errorf("%s is overridden both as an axis and with one value: keep one of them", a.key)
		}
	}
	if count > MaxRuns {
		return nil, fmt.Errorf("the matrix has %.0f runs, and may have at most %d", count, MaxRuns)
	}
	for _, a := range axes {
		var finer []cell
		for _, at := range cells {
			for _, value := range a.values {
				finer = append(finer, cell{at.variant, append(slices.Clone(at.values), value)})
			}
		}
		cells = finer
	}
	return cells, nil
}

// words describes the cell. The seed can be left out, since it does not make another setting.
func (c cell) words(withSeed bool) []string {
	var words []string
	if c.name != "" {
		words = append(words, c.name)
	}
	for _, given := range c.values {
		value := strings.ReplaceAll(fmt.Sprint(given.value), "map[", "[")
		switch {
		case given.key == "backbone.name", given.key == "observer.name":
			words = append(words, value)
		case given.key != "seed" || withSeed:
			words = append(words, given.key+" "+value)
		}
	}
	return words
}

func (c cell) title(name string) string {
	if words := c.words(false); len(words) > 0 {
		return name + experiment.NameSeparator + strings.Join(words, ", ")
	}
	return name
}

var unsafeInFolder = regexp.MustCompile(`[^\pL\pN_.-]+`)

func (c cell) folderName() string {
	name := unsafeInFolder.ReplaceAllString(strings.Join(c.words(true), "_"), "-")
	// Systems allow a name 255 bytes.
	return strings.Trim(strings.ToValidUTF8(name[:min(len(name), 200)], ""), "-.")
}

// unused numbers a name if it is taken, on a file system that ignores letter case too.
func unused(name string, taken map[string]bool) string {
	free := name
	for number := 2; taken[strings.ToLower(free)]; number++ {
		free = fmt.Sprint(name, "-", number)
	}
	taken[strings.ToLower(free)] = true
	return free
}

// nameSiblings turns each case that a run takes weights from into that case's run with the same
// values on the axes.
func nameSiblings(job *experiment.Job, at cell, all matrix) (err error) {
	job.Config = job.Config.WithWeights(func(weights string) string {
		name, isCase := strings.CutPrefix(weights, experiment.CasePrefix)
		if !isCase {
			return weights
		}
		if _, unknown := all.findCase(name); unknown != nil {
			err = fmt.Errorf("%s: %w", weights, unknown)
		}
		return weights + strings.TrimPrefix(job.Name, at.name)
	})
	if err != nil || !strings.HasPrefix(job.Config.Weights, experiment.CasePrefix) {
		return err
	}
	// The weights state their model, which the other case may have changed from the one that both extend.
	own := newLayers(classification)
	for _, given := range at.given {
		err = cmp.Or(err, given.override(own))
	}
	err = cmp.Or(err, mergeOverrides(own, nil, at.sets))
	if !own.IsSet("backbone") {
		job.Config.Backbone = experiment.Plugin{}
	}
	if !own.IsSet("data.mean") && !own.IsSet("data.deviation") {
		job.Config.Data.Mean, job.Config.Data.Deviation = nil, nil
	}
	return err
}
