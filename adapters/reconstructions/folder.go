package reconstructions

import (
	"encoding/json"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// IndexFile is written last, so a folder without it is incomplete.
const IndexFile = "reconstructions.json"

// folder saves pictures while the next are made. After a failure it keeps those that were finished.
type folder struct {
	newfolder.Folder
	labels, files []string
	saving        errgroup.Group
}

func (f *folder) begin(labels []string) (err error) {
	f.labels = labels
	if f.files, err = brainfiles.FileNames(f.Path, ports.FeatureLayout{Samples: len(labels), Labels: labels}, ".png"); err != nil {
		return err
	}
	f.saving.SetLimit(4 * runtime.GOMAXPROCS(0))
	return f.Make()
}

func (f *folder) save(sample int, p picture.Picture) error {
	f.saving.Go(func() error {
		encoded, err := imagefile.EncodePNGQuickly(p)
		if err != nil {
			return err
		}
		return f.Write(f.files[sample], encoded)
	})
	return nil
}

func (f *folder) finish(index reconstruct.Index) error {
	encoded, err := json.MarshalIndent(index, "", "  ")
	if err != nil {
		return err
	}
	return f.Write(IndexFile, append(encoded, '\n'))
}
