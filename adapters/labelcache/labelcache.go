// Package labelcache keeps teachers' labels on disk. Each source of labels has a folder, in which each
// run appends to a file of its own. So runs need no locks, and a kill costs at most a file's end.
package labelcache

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/adapters/scratch"
	"github.com/percept-vision/percept/core/release"
	"github.com/percept-vision/percept/ports"
)

const (
	// version covers the records, and how the core keys and packs a label.
	version = 1
	// lifetime is how long a source's labels outlast their last use.
	lifetime = 30 * 24 * time.Hour
)

// Cache implements ports.LabelCache in the user's cache folder.
type Cache struct{ Logger *zap.Logger }

// Open implements ports.LabelCache.
func (c Cache) Open(source ports.LabelSource) ports.LabelStore {
	folder, err := prepare(source)
	s := newStore(c.Logger, func() (recordFile, error) {
		if err != nil {
			return nil, err
		}
		return os.OpenFile(filepath.Join(folder, rand.Text()+".labels"), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	})
	names, _ := os.ReadDir(folder)
	for _, name := range names {
		if file, err := os.Open(filepath.Join(folder, name.Name())); err == nil {
			s.take(file)
		}
	}
	return s
}

// Scratch implements ports.LabelCache.
func (c Cache) Scratch() ports.LabelStore {
	return newStore(c.Logger, func() (recordFile, error) { return scratch.New() })
}

// prepare makes the source's folder, marks it as used, and removes those that have long been unused.
func prepare(source ports.LabelSource) (string, error) {
	users, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	name, err := folderName(source)
	if err != nil {
		return "", err
	}
	root := filepath.Join(users, "percept", "labels")
	folder := filepath.Join(root, name)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	_ = os.Chtimes(folder, time.Now(), time.Now())
	others, _ := os.ReadDir(root)
	for _, other := range others {
		if info, err := other.Info(); err == nil && filepath.Ext(other.Name()) == filepath.Ext(name) && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(root, other.Name()))
		}
	}
	return folder, nil
}

func folderName(source ports.LabelSource) (string, error) {
	teacher, sum := source.Teacher, sha256.New()
	fmt.Fprintf(sum, "%q %q %q %d", teacher.Version, teacher.Build, source.Data, source.Size)
	if device := source.Device; teacher.Computes {
		fmt.Fprintf(sum, " %q %q %q", device.Name, device.Kernels, device.Precision)
		// The device's kernels are the host's, and another release may round otherwise.
		fmt.Fprintf(sum, " %q", release.Current())
	}
	for _, name := range slices.Sorted(maps.Keys(source.Options)) {
		fmt.Fprintf(sum, " %q=%#v", name, source.Options[name])
		// A teacher may take a file by an option that it declares as plain text.
		path, _ := source.Options[name].(string)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			content, err := digest.File(path)
			if err != nil {
				return "", err
			}
			fmt.Fprint(sum, content)
		}
	}
	return fmt.Sprintf("%s-%x.v%d", teacher.Name, sum.Sum(nil)[:16], version), nil
}
