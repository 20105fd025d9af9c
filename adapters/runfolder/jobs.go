package runfolder

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/ports"
)

// Jobs is a folder of results as its jobs see it. It is a jobs.Archive and a jobs.Places.
type Jobs string

// Of is a job's own folder.
func (j Jobs) Of(folder string) string { return filepath.Join(string(j), folder) }

// Weights implements jobs.Places.
func (j Jobs) Weights(run string) string {
	path, _ := filepath.Abs(filepath.Join(j.Of(run), weightsFile))
	return path
}

// HasFinished implements jobs.Places.
func (j Jobs) HasFinished(run string) bool { return Finished(j.Of(run)) }

// Finished implements jobs.Archive.
func (j Jobs) Finished(job ports.Job) bool {
	switch {
	case job.Gathers:
		return j.isCompared()
	case job.Part != "":
		return partFinished(j.Of(job.Folder), job.Part)
	}
	return j.HasFinished(job.Folder)
}

// isCompared is false if a run has finished since the comparison was written.
func (j Jobs) isCompared() bool {
	comparison, err := os.Stat(j.Of(comparisonFile))
	entries, _ := os.ReadDir(string(j))
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		results, err := os.Stat(filepath.Join(j.Of(entry.Name()), report.ResultsFile))
		return err == nil && results.ModTime().After(comparison.ModTime())
	})
}

// Same implements jobs.Archive.
func (j Jobs) Same(earlier, later ports.FrozenConfig) error {
	was, err := flatten([]byte(earlier.Text))
	if err != nil {
		return err
	}
	is, err := flatten([]byte(later.Text))
	if err != nil {
		return err
	}
	return proposal{settings: is, ignored: mayDiffer}.differ(string(j), &record{Config: was})
}

// Page is empty until there is a report.
func (j Jobs) Page() string {
	if !exists(string(j), report.PageFile) {
		return ""
	}
	return j.Of(report.PageFile)
}
