// Package precomputed is the edge teacher that reads each picture's label from a folder.
package precomputed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/teachers/thinning"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the teacher "precomputed".
var Plugin = sdk.BatchTeacher(
	sdk.Info{Name: "precomputed", Version: "1.0.0", Summary: "Labels from a folder of images, which are named as the training pictures are"},
	options{Ink: inkAuto, Options: thinning.Defaults()},
	func(_ context.Context, job sdk.Job, o options) (sdk.Labeller, error) {
		return labeller{newFolder(string(o.Folder)), o, job.Size}, nil
	},
)

const inkAuto, inkLight, inkDark = "auto", "light", "dark"

type options struct {
	Folder sdk.Path `option:"folder" help:"the folder of label images"`
	Ink    string   `option:"ink" help:"how edges are drawn: light (on black), dark (on white) or auto"`
	thinning.Options
}

func (o options) Validate() error {
	if o.Folder == "" {
		return errors.New("option folder must name the folder of label images")
	}
	if !slices.Contains([]string{inkAuto, inkLight, inkDark}, o.Ink) {
		return fmt.Errorf("option ink must be auto, light or dark, not %.100q", o.Ink)
	}
	return nil
}

type labeller struct {
	folder *folder
	options
	size int
}

func (labeller) Close() {}

func (l labeller) Label(ctx context.Context, _ []picture.Picture, names []string) (_ []picture.Picture, err error) {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i], err = l.folder.find(name); err != nil {
			return nil, err
		}
	}
	return sdk.LabelEach(ctx, len(paths), func(i int) (picture.Picture, error) {
		drawing, err := imagefile.Read(paths[i])
		if err != nil {
			return drawing, err
		}
		strength, err := strengthOf(drawing, l.Ink)
		if err != nil {
			return strength, ports.BadInput("%q: %w", paths[i], err)
		}
		return l.Apply(fit(strength, l.size)), nil
	})
}
