// Package runfolder keeps each run's files in a folder, never replaces another run's, and reads them back.
package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

const (
	configFile     = "config.yaml"
	weightsFile    = "weights.safetensors"
	timingsFile    = "timings.json"
	comparisonFile = "comparison.json"
	// parent holds the folders of runs that name none.
	parent         = "runs"
	timingsVersion = 1
)

// Folder is an experiment.Archive.
type Folder struct {
	path       string
	device     ports.Device
	started    time.Time
	config     []byte
	created    bool
	hasWeights bool
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// Claim takes a folder for a run on a device. With no path, it makes a new one under runs, named
// after the run and the time.
func Claim(path, name string, device ports.Device) (*Folder, error) {
	if err := checkFree(path); err != nil {
		return nil, err
	}
	f := &Folder{device: device, started: time.Now()}
	var err error
	f.path, f.created, err = makeFolder(path, name)
	if err == nil {
		// The file is made exclusively, so of two runs that start together only one goes on.
		var mark *os.File
		if mark, err = os.OpenFile(filepath.Join(f.path, configFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
			err = mark.Close()
		}
	}
	if err != nil {
		return nil, ports.BadInput("cannot write the run to %q: %w", f.path, err)
	}
	return f, nil
}

func makeFolder(path, name string) (_ string, created bool, err error) {
	if path != "" {
		return path, !exists(path, ""), os.MkdirAll(path, 0o777)
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return parent, false, err
	}
	safe := strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-")
	stem := filepath.Join(parent, strings.TrimPrefix(fmt.Sprintf("%.50s-%s", safe, time.Now().Format("20060102-150405")), "-"))
	for number, path := 2, stem; ; number, path = number+1, fmt.Sprintf("%s-%d", stem, number) {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, true, err
		}
	}
}

// checkFree refuses a folder that holds any of a run's files.
func checkFree(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ports.BadInput("cannot write the run to %q: %w", path, err)
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if filepath.Ext(name) == ".csv" || slices.Contains([]string{configFile, weightsFile, timingsFile, samplesFolder, report.ResultsFile, report.PageFile}, name) {
			return errHolds(path, entry.Name())
		}
	}
	return nil
}

func errHolds(path, name string) error {
	return ports.BadInput("cannot write the run to %q: it already holds %q, and earlier results are never overwritten; choose another folder", path, name)
}

// Page is the path of the report.
func (f *Folder) Page() string { return filepath.Join(f.path, report.PageFile) }

// Path is the folder's own.
func (f *Folder) Path() string { return f.path }

// SaveConfig implements experiment.Archive.
func (f *Folder) SaveConfig(resolved experiment.Config) error {
	return f.saveConfig(config.Marshal(resolved))
}

func (f *Folder) saveConfig(text []byte, err error) error {
	if err != nil {
		return err
	}
	f.config = text
	return maybe.WriteFile(filepath.Join(f.path, configFile), text, 0o666)
}

// saveTimings keeps what depends on the machine in a file of its own.
func (f *Folder) saveTimings() error {
	return writeJSON(filepath.Join(f.path, timingsFile), map[string]any{"version": timingsVersion, "device": f.device, "seconds": time.Since(f.started).Seconds()})
}

// SaveWeights implements experiment.Archive.
func (f *Folder) SaveWeights(weights ports.Weights) error {
	err := weightsfile.Write(filepath.Join(f.path, weightsFile), weights)
	f.hasWeights = f.hasWeights || err == nil
	return err
}

// SaveResults implements experiment.Archive.
func (f *Folder) SaveResults(run results.Run) error {
	if err := f.saveTimings(); err != nil {
		return err
	}
	if err := writeSamples(filepath.Join(f.path, samplesFolder), run.Samples); err != nil {
		return err
	}
	return report.Write(f.path, run, string(f.config))
}

// Abandon ends a run that failed. It returns the path of the weights that were saved. If there are
// none, it gives the folder back, so that the same command can be tried again.
func (f *Folder) Abandon() (weights string) {
	if f.hasWeights {
		return filepath.Join(f.path, weightsFile)
	}
	_ = os.Remove(filepath.Join(f.path, configFile))
	if f.created {
		_ = os.Remove(f.path)
	}
	return ""
}
