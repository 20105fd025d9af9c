package runfolder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// deepest is how far below a folder runs are looked for: runs, a matrix in it, and that one's runs.
const deepest = 2

// Compare sets the runs in some folders side by side. The warnings are the caller's own.
func Compare(folders, warnings []string) (compare.Comparison, error) {
	f := finder{seen: map[string]bool{}}
	for _, folder := range folders {
		if err := f.add(folder); err != nil {
			return compare.Comparison{}, err
		}
	}
	if len(f.runs) == 0 && len(f.studies) > 0 {
		return compare.Comparison{}, ports.BadInput("%s is a study of brain data, and only classifiers are compared. Its own page is %s, and its scores are in scores.csv beside that",
			f.studies[0], filepath.Join(f.studies[0], report.PageFile))
	}
	if len(f.runs) == 0 {
		return compare.Comparison{}, ports.BadInput("no run has finished in %s", strings.Join(f.unfinished, ", "))
	}
	for _, folder := range f.unfinished {
		warnings = append(warnings, fmt.Sprintf("The run in %s has not finished, and is left out.", folder))
	}
	for _, folder := range f.studies {
		warnings = append(warnings, fmt.Sprintf("%s is a study of brain data, and is left out.", folder))
	}
	comparison := compare.New(f.runs, warnings)
	// Only scores far outside their range pool to a number that JSON cannot hold.
	if _, err := json.Marshal(comparison); err != nil {
		return comparison, ports.BadInput("a %s in %s is damaged: its scores are out of range", report.ResultsFile, strings.Join(folders, ", "))
	}
	return comparison, nil
}

// finder gathers the runs in folders, each once.
type finder struct {
	runs []compare.Stored
	// unfinished has the folders of runs that are under way, or that were stopped.
	unfinished []string
	// studies has the folders of decoding studies, which are not compared.
	studies []string
	seen    map[string]bool
}

// add takes a run's folder, or one that holds such folders, whose runs it puts in the paper's order.
func (f *finder) add(folder string) error {
	if filepath.Base(folder) == report.ResultsFile {
		folder = filepath.Dir(folder)
	}
	before := len(f.runs)
	found, err := f.search(filepath.Clean(folder), 0)
	if err == nil && !found {
		return ports.BadInput("%q holds no run: there is no %s in it or in its subfolders", folder, report.ResultsFile)
	}
	rank := func(s compare.Stored) int { return paper.Rank(cmp.Or(s.Run.Paper, &results.Paper{}).Model) }
	slices.SortStableFunc(f.runs[before:], func(a, b compare.Stored) int { return rank(a) - rank(b) })
	return err
}

func (f *finder) search(folder string, depth int) (found bool, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return false, ports.BadInput("%w", err)
	}
	if exists(folder, report.ResultsFile) {
		return true, f.take(folder, true)
	}
	for _, entry := range entries {
		inner := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(inner); err != nil || !info.IsDir() || depth == deepest || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		has, err := f.search(inner, depth+1)
		if err != nil {
			return false, err
		}
		found = found || has
	}
	if !found && exists(folder, configFile) {
		return true, f.take(folder, false)
	}
	return found, nil
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

func (f *finder) take(folder string, finished bool) error {
	absolute, err := filepath.Abs(folder)
	if err != nil || f.seen[absolute] {
		return err
	}
	if f.seen[absolute] = true; !finished {
		f.unfinished = append(f.unfinished, folder)
		return nil
	}
	if isStudy(folder) {
		f.studies = append(f.studies, folder)
		return nil
	}
	stored, err := read(folder)
	f.runs = append(f.runs, stored)
	return err
}

// Origin gives the finished run that trained some weights, or nil if they are in no such run's folder.
func Origin(weights string) (*experiment.Origin, error) {
	folder := filepath.Dir(weights)
	if filepath.Base(weights) != weightsFile || !exists(folder, report.ResultsFile) || !exists(folder, configFile) {
		return nil, nil
	}
	stored, err := read(folder)
	return &experiment.Origin{Config: stored.Config, Run: stored.Run}, err
}

func read(folder string) (compare.Stored, error) {
	stored := compare.Stored{Folder: folder, ReadSamples: func() ([]results.Sample, error) { return readSamples(filepath.Join(folder, samplesFolder)) }}
	run, path := &stored.Run, filepath.Join(folder, report.ResultsFile)
	if err := readJSON(path, results.Version, run); err != nil {
		return stored, err
	}
	if !isWhole(*run) {
		return stored, ports.BadInput("%q is damaged, or is not Percept's: it lacks scores", path)
	}
	plan, err := config.Load(filepath.Join(folder, configFile), config.Overrides{})
	if err != nil {
		return stored, err
	}
	if len(plan.Jobs) == 0 {
		return stored, ports.BadInput("the config in %q is not that of its results", folder)
	}
	stored.Config = plan.Jobs[0].Config
	if run.Training.LossWeights == nil && stored.Config.Trains() {
		// The first results of this version left these two to the config and the notes.
		run.Training.LossWeights = stored.Config.LossWeights()
		if !slices.ContainsFunc(run.Notes, func(note string) bool { return strings.Contains(note, `the folder "`) }) {
			run.Data.Published = strings.TrimSuffix(run.Data.Name, " sample")
		}
	}
	paper.Attach(run)
	return stored, nil
}

func isWhole(run results.Run) bool {
	if run.Gratings != nil {
		for _, series := range run.Gratings.Series {
			if slices.ContainsFunc(series.Levels, func(level results.Level) bool { return len(level.Conditions) == 0 }) {
				return false
			}
		}
	}
	return run.Clean.Total > 0
}
