// Package runfolder keeps each run's files in a folder, lets a stopped run go on there, never replaces
// another run's, and reads them back.
//
// The record is written first and the results last, and each file appears whole or not at all. So
// after any kill, a folder is free, or is known to hold part of one run, or holds all of it.
package runfolder

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/tensorboard"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

const (
	recordFile     = "run.json"
	configFile     = "config.yaml"
	weightsFile    = "weights.safetensors"
	lastGoodFile   = "last-good.safetensors"
	timingsFile    = "timings.json"
	comparisonFile = "comparison.json"
	resumeFolder   = "resume"
	curvesFolder   = "tensorboard"
	timingsVersion = 1
)

// ErrInUse is the cause when another process has a folder.
var ErrInUse = folderlock.ErrHeld

// Request says which folder to open, and for what.
type Request struct {
	// With no Path, a new folder is made under runs, and named after Name and the time.
	Path, Name string
	// Subfolders are those that this kind of run fills.
	Subfolders []string
	// Pieces are what this process will do, while others may do the rest. With none it has the folder alone.
	Pieces []string
	Device ports.Device
	// SaveEvery is the time between saves of work under way. 0 is the default pace.
	SaveEvery time.Duration
	// Curves is where TensorBoard's files go, if not in the folder.
	Curves string
	// Say and Warn tell the user a sentence. Either may be nil.
	Say, Warn func(sentence string)
}

// Folder holds a run of any kind. It is a ports.Parts, Ledger and Scalars, and an experiment.Archive.
type Folder struct {
	*partfiles.Folder
	curves  *tensorboard.Folder
	request Request
	// lock is nil if a finished run is only read.
	lock *folderlock.Lock
	// created is set if this process made the folder, and began if it wrote the first record.
	created, began, finished bool
	config                   []byte

	mutex   sync.Mutex
	sitting sitting
	// noted is when the sitting was last recorded. It is zero until the sitting has changed something.
	noted   time.Time
	unsaved error
	// hasWorked is set once this sitting has stored more than a study's preparation.
	hasWorked bool
}

// Open takes a folder that is free or holds a run. Begin finds out whether that is the caller's run.
// The folder must be closed.
func Open(request Request) (_ *Folder, err error) {
	f := &Folder{request: request, sitting: newSitting(request)}
	if request.Say == nil {
		f.request.Say = func(string) {}
	}
	if request.Warn == nil {
		f.request.Warn = f.request.Say
	}
	if err := checkUsable(request.Path, request.Subfolders); err != nil {
		return nil, err
	}
	if f.request.Path, f.created, err = makeFolder(request.Path, request.Name); err != nil {
		return nil, unwritable(f.Path(), err)
	}
	f.Folder, f.curves = partfiles.New(f.place(resumeFolder), request.SaveEvery), tensorboard.New(cmp.Or(request.Curves, f.place(curvesFolder)))
	// A finished run may be read by many at once, and from a folder that cannot be written.
	f.finished = Finished(f.Path())
	if f.finished && !f.isUntidy() {
		return f, nil
	}
	if f.lock, err = folderlock.Take(f.Path(), request.Pieces...); err != nil {
		if f.finished {
			return f, nil
		}
		return nil, unwritable(f.Path(), err)
	}
	if f.lock.Unsupported != nil {
		f.request.Say("this file system has no locks (" + f.lock.Unsupported.Error() + "): start no second run in the folder")
	}
	if f.finished = Finished(f.Path()); f.isAlone() {
		f.clearLeftovers()
	}
	return f, nil
}

func unwritable(path string, err error) error {
	return ports.BadInput("cannot write the run to %q: %w", path, err)
}

func (f *Folder) isAlone() bool { return f.lock != nil && len(f.request.Pieces) == 0 }

// Path is the folder's own.
func (f *Folder) Path() string { return f.request.Path }

func (f *Folder) place(name string) string { return filepath.Join(f.Path(), name) }

// Page is the path of the report.
func (f *Folder) Page() string { return f.place(report.PageFile) }

// Finished reports whether the results were there when the folder was opened.
func (f *Folder) Finished() bool { return f.finished }

// Store implements ports.Parts. The curves go first, so that a resumed run finds no gap in them.
func (f *Folder) Store(key string, write func(io.Writer) error) error {
	err := errors.Join(f.curves.Sync(), f.noteSitting(time.Minute))
	if err == nil {
		err = f.Folder.Store(key, write)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.unsaved, f.hasWorked = err, f.hasWorked || err == nil && !study.IsPreparatory(key)
	return err
}

// Unsaved is the error of the last Store.
func (f *Folder) Unsaved() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.unsaved
}

// AddScalars implements ports.Scalars.
func (f *Folder) AddScalars(series string, step int, values map[string]float64) error {
	return f.curves.AddScalars(series, step, values)
}

// Finish calls write, which must store report.ResultsFile last. Then it removes what resuming needed.
func (f *Folder) Finish(write func() error) error {
	if err := errors.Join(f.curves.Sync(), f.noteSitting(0)); err != nil {
		return err
	}
	stored, err := readRecord(f.Path())
	if err != nil {
		return err
	}
	// It may have been edited, or name a place from which the data has since moved.
	if err := wholefile.WriteBytes(f.place(configFile), f.config); err != nil {
		return err
	}
	// What depends on the machine is kept apart from the results.
	if err := writeJSON(f.place(timingsFile), map[string]any{"version": timingsVersion, "device": f.request.Device, "seconds": stored.seconds()}); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	f.noted = time.Time{}
	return os.RemoveAll(f.place(resumeFolder))
}

// Close unlocks the folder. If this process began a run and nothing of it was saved, it gives the
// folder back, so that a corrected config can be tried there.
func (f *Folder) Close() {
	f.curves.Close()
	if f.lock == nil {
		return
	}
	if f.began && f.isAlone() && !f.HasSaved() {
		f.curves.Remove()
		f.remove(f.request.Subfolders...)
	} else if !f.noted.IsZero() {
		_ = f.noteSitting(0)
	}
	f.lock.Release()
	if f.lock = nil; f.created {
		_ = os.Remove(f.Path())
	}
}

// Discard ends work whose outcome lies elsewhere. Only its curves stay, if it has any.
func (f *Folder) Discard() {
	f.remove()
	f.created, f.began, f.noted = true, false, time.Time{}
}

// remove takes the record last, since that is what marks the rest as the run's.
func (f *Folder) remove(more ...string) {
	for _, name := range slices.Concat(more, []string{resumeFolder, configFile, recordFile}) {
		_ = os.RemoveAll(f.place(name))
	}
}
