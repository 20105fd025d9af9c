// Package tensorboard writes scalars as TensorBoard's event files.
package tensorboard

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/percept-vision/percept/adapters/wholefile"
)

// TensorBoard reads the files whose names hold "tfevents".
const eventsFile = "events.out.tfevents.percept"

// Folder is a ports.Scalars with a subfolder for each series, which TensorBoard shows as a run.
type Folder struct {
	path  string
	lock  sync.Mutex
	files map[string]*os.File
}

// New makes nothing until a scalar is added.
func New(path string) *Folder { return &Folder{path: path, files: map[string]*os.File{}} }

// Holds reports whether a folder has any of Percept's series. Other programs' may lie beside them.
func Holds(path string) bool {
	found, _ := fs.Glob(os.DirFS(path), "*/"+eventsFile)
	return len(found) > 0
}

// AddScalars implements ports.Scalars. A series is a relative path.
func (f *Folder) AddScalars(series string, step int, values map[string]float64) (err error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	file := f.files[series]
	if file == nil {
		file, err = openBefore(filepath.Join(f.path, series), step)
	}
	if err == nil {
		f.files[series] = file
		_, err = file.Write(frame(scalarEvent(time.Now(), step, values)))
	}
	if err != nil {
		return fmt.Errorf("cannot write the curves for TensorBoard: %w", err)
	}
	return nil
}

// openBefore opens a series to append to, less its events from a step on and any that a kill cut short.
func openBefore(folder string, step int) (*os.File, error) {
	if err := wholefile.MakeFolder(folder); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(folder, eventsFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	stored, err := io.ReadAll(file)
	kept := int64(lengthBefore(stored, step))
	if err == nil {
		err = file.Truncate(kept)
	}
	if err == nil {
		_, err = file.Seek(kept, io.SeekStart)
	}
	if err == nil && kept == 0 {
		_, err = file.Write(frame(versionEvent(time.Now())))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Sync makes what was added outlast a power cut.
func (f *Folder) Sync() (err error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, file := range f.files {
		err = errors.Join(err, file.Sync())
	}
	return err
}

// Close closes the files.
func (f *Folder) Close() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, file := range f.files {
		_ = file.Close()
	}
}

// Remove takes back the series that were added to, once they are closed, and the folders that this empties.
func (f *Folder) Remove() {
	for _, file := range f.files {
		for _, path := range []string{file.Name(), filepath.Dir(file.Name()), f.path} {
			_ = os.Remove(path)
		}
	}
}
