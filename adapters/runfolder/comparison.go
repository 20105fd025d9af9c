package runfolder

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// Overview is the place of a comparison. It may replace an earlier one, and nothing else.
type Overview struct {
	files   report.ComparisonFiles
	created bool
}

// ClaimOverview takes a folder, or the path of a page. With no path, it makes a new folder as Open does.
func ClaimOverview(path, name string) (o Overview, err error) {
	o.files = report.ComparisonFiles{Folder: path, Page: report.PageFile, Table: "comparison.csv", JSON: comparisonFile}
	if extension := filepath.Ext(path); strings.EqualFold(extension, ".html") {
		stem := strings.TrimSuffix(filepath.Base(path), extension)
		o.files = report.ComparisonFiles{Folder: filepath.Dir(path), Page: stem + extension, Table: stem + ".csv", JSON: stem + ".json"}
	}
	if o.files.Folder, o.created, err = makeFolder(o.files.Folder, name); err != nil {
		return o, ports.BadInput("cannot write to %q: %w", o.files.Folder, err)
	}
	var earlier struct{ Kind string }
	if readJSON(filepath.Join(o.files.Folder, o.files.JSON), compare.Version, &earlier) == nil && earlier.Kind == compare.Kind {
		return o, nil
	}
	for _, file := range []string{o.files.Page, o.files.Table, o.files.JSON} {
		if exists(o.files.Folder, file) {
			return o, ports.BadInput("%q already holds %q, which is no comparison's and is never overwritten; choose another place", o.files.Folder, file)
		}
	}
	return o, nil
}

// ClaimMatrix takes a folder for the runs of a matrix and their comparison. It may hold runs of it, whole or not.
func ClaimMatrix(path, name string, jobs []experiment.Job) (Overview, error) {
	o, err := ClaimOverview(path, name)
	for _, name := range []string{weightsFile, recordFile} {
		if err == nil && exists(o.Folder(), name) {
			err = errHolds(o.Folder(), name)
		}
	}
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = checkUsable(o.Of(jobs[i]), nil)
	}
	return o, err
}

// Folder holds the page.
func (o Overview) Folder() string { return o.files.Folder }

// Page is the path of the page.
func (o Overview) Page() string { return filepath.Join(o.files.Folder, o.files.Page) }

// Of is the folder of one of a matrix's runs.
func (o Overview) Of(job experiment.Job) string { return filepath.Join(o.files.Folder, job.Name) }

// Save writes the comparison. It gives another process time to end its own, and if it then has the
// folder alone, it clears what a killed one left.
func (o Overview) Save(comparison compare.Comparison) error {
	lock, err := folderlock.Take(o.Folder())
	for tries := 0; errors.Is(err, ErrInUse) && tries < 100; tries++ {
		time.Sleep(100 * time.Millisecond)
		lock, err = folderlock.Take(o.Folder())
	}
	if err == nil {
		defer lock.Release()
		clearPending(o.Folder(), func(name string) bool { return name == o.files.Page || name == o.files.Table || name == o.files.JSON })
	}
	return report.WriteComparison(o.files, comparison)
}

// Release removes the folder if it was made for this and is still empty.
func (o Overview) Release() {
	if o.created {
		_ = os.Remove(o.files.Folder)
	}
}
