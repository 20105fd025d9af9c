package reconstructions

import (
	"encoding/json"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
)

// indexFile is written last, so a folder without it is incomplete.
const indexFile = "reconstructions.json"

// ownedKey is stored before the first picture, and says that those in the folder are this work's.
const ownedKey = "owned"

// folder is an order's Out. After a failure it keeps the pictures that were finished.
type folder struct {
	album   *Album
	order   *Order
	labels  []string
	isOwned bool
}

// check refuses a folder that holds anything but the pictures of an earlier try.
func (f *folder) check() (err error) {
	if f.isOwned, err = resume.Has(f.order.Workspace, ownedKey); f.isOwned || err != nil {
		return err
	}
	return (&newfolder.Folder{Path: f.order.Out}).Check()
}

func (f *folder) begin(labels []string, planned reconstruct.Outcome) (err error) {
	o := f.order
	if err := o.Workspace.Begin(map[string]any{
		"generator": o.Generator, "options": planned.Options, "layers": o.LayerNames, "rescale": o.Rescaling, "noise": o.NoiseDraws, "seed": o.Seed,
	}); err != nil {
		return err
	}
	err = o.Workspace.Pin(map[string]string{"features": planned.Checksum})
	if err == nil {
		err = reconstruct.PinWeights(o.Workspace, "checkpoint", o.Weights)
	}
	if err == nil && o.Backbone != nil {
		err = reconstruct.PinNetwork(o.Workspace, "weights", o.Backbone)
	}
	if f.labels = labels; err == nil {
		f.album, err = NewAlbum(o.Out, labels)
	}
	return err
}

func (f *folder) save(sample int, p picture.Picture) error {
	if !f.isOwned {
		if err := resume.Store(f.order.Workspace, deviationsKey, f.order.Deviations); err != nil {
			return err
		}
		if err := resume.Store(f.order.Workspace, ownedKey, true); err != nil {
			return err
		}
		f.isOwned = true
	}
	return f.album.Save(sample, p)
}

func (f *folder) wait() error {
	if f.album == nil {
		return nil
	}
	return f.album.Wait()
}

func (f *folder) finish(index reconstruct.Index) error {
	encoded, err := json.MarshalIndent(index, "", "  ")
	if err != nil {
		return err
	}
	if err := f.album.write(indexFile, len(f.labels), append(encoded, '\n')); err != nil {
		return err
	}
	return wholefile.SyncTree(filepath.Join(f.order.Out, indexFile))
}
