// Package wholefile writes files whole or not at all, and so that they outlast a power cut.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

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

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// Put is Write, after it has made the path's folder.
func Put(path string, fill func(io.Writer) error) error {
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return Write(path, fill)
}

// Suffix ends the name of whatever is still being written.
const Suffix = ".incomplete"

var pendingName = regexp.MustCompile(`^(.+)\.[A-Z2-7]{8}` + regexp.QuoteMeta(Suffix) + `$`)

// Intended gives the name that a pending file would have been given, or "" for any other file.
func Intended(name string) string {
	if match := pendingName.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

// Pending is a file that is not yet at its path.
type Pending struct {
	*os.File
	path string
}

// Create begins a file beside its path.
func Create(path string) (*Pending, error) {
	file, err := os.OpenFile(path+"."+rand.Text()[:8]+Suffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &Pending{file, path}, err
}

// Commit replaces whatever is at the path.
func (p *Pending) Commit() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(p.path))
	return os.Rename(p.Name(), p.path)
}

// Discard removes the file, unless it was committed.
func (p *Pending) Discard() {
	_ = p.Close()
	_ = os.Remove(p.Name())
}
