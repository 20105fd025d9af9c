// Package wholefile writes files that are too large to hold in memory, whole or not at all.
// Unlike renameio's streams, it builds for Windows too.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/ports"
)

// CheckFree refuses paths that are taken, for outputs that must replace nothing.
func CheckFree(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Clean(path)); err == nil {
			return ports.BadInput("%s exists already: remove it, or choose another name", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return ports.BadInput("%w", err)
		}
	}
	return nil
}

// Write replaces the file at path with what fill writes, unless that fails.
func Write(path string, fill func(io.Writer) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := fill(file.File); err != nil {
		return err
	}
	return file.Commit()
}

// Pending is a file that is not yet at its path.
type Pending struct {
	*os.File
	path string
}

// Create begins a file beside its path.
func Create(path string) (*Pending, error) {
	file, err := os.OpenFile(path+"."+rand.Text()[:8]+".incomplete", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &Pending{file, path}, err
}

// Commit replaces whatever is at the path.
func (p *Pending) Commit() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	return os.Rename(p.Name(), p.path)
}

// Discard removes the file, unless it was committed.
func (p *Pending) Discard() {
	_ = p.Close()
	_ = os.Remove(p.Name())
}
