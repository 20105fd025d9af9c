package reconstructions

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Album is a folder that saves a picture for each label, while the next are made. They replace those
// of an earlier try, so the caller must have the folder to itself.
type Album struct {
	path   string
	files  []string
	saving errgroup.Group
}

// NewAlbum makes the folder.
func NewAlbum(path string, labels []string) (_ *Album, err error) {
	a := &Album{path: path}
	if a.files, err = brainfiles.FileNames(path, ports.FeatureLayout{Samples: len(labels), Labels: labels}, ".png"); err != nil {
		return a, err
	}
	a.saving.SetLimit(4 * runtime.GOMAXPROCS(0))
	if err := wholefile.MakeFolder(path); err != nil {
		return a, ports.BadInput("cannot write to the folder: %w", err)
	}
	return a, nil
}

// Save returns at once, and Wait tells whether it went well.
func (a *Album) Save(sample int, p picture.Picture) error {
	a.saving.Go(func() error {
		encoded, err := imagefile.EncodePNGQuickly(p)
		if err != nil {
			return err
		}
		return a.write(a.files[sample], sample, encoded)
	})
	return nil
}

// write does not wait for the disk, which would take longer than a small picture does to make. The
// pending file has the same name in every try, so none is left over.
func (a *Album) write(name string, number int, content []byte) error {
	pending := filepath.Join(a.path, fmt.Sprintf(".percept-%d%s", number, wholefile.Suffix))
	if err := os.WriteFile(pending, content, 0o666); err != nil {
		_ = os.Remove(pending)
		return err
	}
	return os.Rename(pending, filepath.Join(a.path, name))
}

// Wait returns once all pictures would outlast a power cut.
func (a *Album) Wait() error {
	if err := a.saving.Wait(); err != nil {
		return err
	}
	return wholefile.SyncTree(a.path)
}
