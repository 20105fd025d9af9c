package runfolder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/tensorboard"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// Finished reports whether a folder holds a whole run.
func Finished(path string) bool { return exists(path, report.ResultsFile) }

// partFinished reports whether a folder holds the part of this key, or needs it no more.
func partFinished(path, key string) bool {
	// In this order, a run that finishes meanwhile is not missed.
	return partfiles.New(filepath.Join(path, resumeFolder), 0).Has(key) || Finished(path)
}

// parent holds the folders of runs that name none.
const parent = "runs"

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// Usual is the folder of a run that names none, but for the time.
func Usual(name string) string {
	return filepath.Join(parent, fmt.Sprintf("%.50s", cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-"), "run")))
}

func makeFolder(path, name string) (_ string, created bool, err error) {
	if path != "" {
		return path, !exists(path, ""), wholefile.MakeFolder(path)
	}
	if err := wholefile.MakeFolder(parent); err != nil {
		return parent, false, err
	}
	stem := Usual(name) + time.Now().Format("-20060102-150405")
	for number, path := 2, stem; ; number, path = number+1, fmt.Sprintf("%s-%d", stem, number) {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, true, err
		}
	}
}

var (
	ownFiles   = []string{recordFile, configFile, weightsFile, lastGoodFile, timingsFile, report.ResultsFile, report.PageFile, report.DecodingPage}
	ownFolders = []string{resumeFolder, samplesFolder}
)

// isOwn reports whether a run could write under a name.
func isOwn(name string, subfolders []string) bool {
	name = strings.ToLower(name)
	return filepath.Ext(name) == ".csv" || slices.Contains(slices.Concat(ownFiles, ownFolders, subfolders), name)
}

// checkUsable refuses a folder that holds any of a run's files, unless a record says whose they are.
// A run that finished before there were records has its config to say so.
func checkUsable(path string, subfolders []string) error {
	// The listing comes first, since another process may be writing the record and then the rest.
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unwritable(path, err)
	}
	for _, entry := range entries {
		barsCurves := entry.Name() == curvesFolder && (entry.Type().IsRegular() || tensorboard.Holds(filepath.Join(path, curvesFolder)))
		if !barsCurves && !isOwn(entry.Name(), subfolders) {
			continue
		}
		if stored, err := readRecord(path); err != nil || stored != nil {
			return err
		}
		return errHolds(path, entry.Name())
	}
	return nil
}

func errHolds(path, name string) error {
	return ports.BadInput("cannot write the run to %q: it already holds %q, and earlier results are never overwritten; choose another folder", path, name)
}

// isUntidy reports whether a kill came between a run's results and its end.
func (f *Folder) isUntidy() bool {
	return exists(f.Path(), recordFile) && (exists(f.Path(), resumeFolder) || exists(f.Path(), folderlock.File))
}

// clearLeftovers removes what a killed process was writing.
func (f *Folder) clearLeftovers() {
	clearPending(f.Path(), func(name string) bool { return name == machine.TrialFile || isOwn(name, f.request.Subfolders) })
	if !exists(f.Path(), recordFile) {
		return
	}
	if f.finished {
		_ = os.RemoveAll(f.place(resumeFolder))
		return
	}
	for _, name := range slices.Concat(ownFolders, f.request.Subfolders) {
		_ = filepath.WalkDir(f.place(name), func(path string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(path, wholefile.Suffix) {
				_ = os.RemoveAll(path)
			}
			return nil
		})
	}
}

// clearPending removes the unfinished copies of some of a folder's files.
func clearPending(folder string, isMeant func(name string) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if isMeant(wholefile.Intended(entry.Name())) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// HasSaved reports whether the folder holds any work.
func (f *Folder) HasSaved() bool {
	return slices.ContainsFunc(append([]string{report.ResultsFile, weightsFile, lastGoodFile, resumeFolder}, f.request.Subfolders...), func(name string) bool {
		return holdsFile(f.place(name))
	})
}

func holdsFile(path string) (found bool) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, _ error) error {
		if found = entry != nil && !entry.IsDir(); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
