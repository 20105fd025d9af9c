package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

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
