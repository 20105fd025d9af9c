// Package wholefile writes files whole or not at all, and so that they outlast a power cut.
// Unlike renameio's streams, it builds for Windows too.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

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

// MakeFolder makes a folder and any above it, so that they outlast a power cut.
func MakeFolder(path string) error {
	path = filepath.Clean(path)
	above := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || above == path {
		return os.MkdirAll(path, 0o777)
	}
	if err := MakeFolder(above); err != nil {
		return err
	}
	defer syncFolder(above)
	return os.MkdirAll(path, 0o777)
}

// syncFolder has no error, since Windows and some network file systems refuse what they do not need.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// SyncTree makes a file, or all in a folder that is not hidden, outlast a power cut. It suits many small files, since
// a file system serves those that wait together in one go. A path with nothing at it is no error.
func SyncTree(root string) error {
	const together = 64
	var files errgroup.Group
	files.SetLimit(together)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		// Closing a lock's file would release the lock on some systems.
		isHidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.IsDir() && isHidden:
			return fs.SkipDir
		case entry.IsDir():
			syncFolder(path)
		case entry.Type().IsRegular() && !isHidden:
			files.Go(func() error { return syncFile(path) })
		}
		return nil
	})
	syncFolder(filepath.Dir(root))
	return errors.Join(err, files.Wait())
}

func syncFile(path string) error {
	// Windows syncs only what is open for writing.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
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
