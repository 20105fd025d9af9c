// Package scaffold writes what a user starts from: the example configs, and new plugins.
package scaffold

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/ports"
)

// files holds contents by their paths, with slashes.
type files map[string][]byte

// add copies a tree into a subfolder, but for the files that leave refuses.
func (f files) add(subfolder string, tree fs.FS, leave func(name string) bool) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !leave(name) {
			f[path.Join(subfolder, name)], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

// write adds the files that a folder lacks. It returns their names, and the names of those that are
// there already with other contents.
func (f files) write(folder *newfolder.Folder) (written, differing []string, err error) {
	written, differing = []string{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		target := filepath.Join(folder.Path, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return nil, nil, ports.BadInput("cannot write to the folder: %w", err)
		}
		switch err := folder.Write(name, f[name]); {
		case err == nil:
			written = append(written, name)
		case errors.Is(err, fs.ErrPermission):
			return nil, nil, ports.BadInput("cannot write to the folder: %w", err)
		case !errors.Is(err, fs.ErrExist):
			return nil, nil, err
		case !holds(target, f[name]):
			differing = append(differing, name)
		}
	}
	return written, differing, nil
}

func holds(path string, content []byte) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(content)) {
		return false
	}
	present, err := os.ReadFile(path)
	return err == nil && bytes.Equal(present, content)
}
