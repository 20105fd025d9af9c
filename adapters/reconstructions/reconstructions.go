// Package reconstructions runs generators on what a user names: it opens the features, checkpoints,
// deviations and pictures, and writes the results.
package reconstructions

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Desk is a studio with the ways to open data.
type Desk struct {
	reconstruct.Studio
	// OpenPictures opens a data set by its name, or a folder.
	OpenPictures func(ctx context.Context, folderOrName string) (features.Pictures, error)
}

// Order is a request whose weights, layers and deviations are still to be opened.
type Order struct {
	reconstruct.Request
	Checkpoint string
	LayerNames []string
	// Features, Decoded and Truth are locations, in which {layer} stands for each layer's name.
	Features, Decoded, Truth string
	// Reference is a file of deviations, or pictures to compute them from.
	Reference string
	Out       string
	Workspace ports.Workspace
}

// Reconstruct saves a picture of each sample in a new or empty folder, and last of all their Index.
func (d Desk) Reconstruct(ctx context.Context, order Order) (index reconstruct.Index, err error) {
	out := &folder{order: &order}
	if err := cmp.Or(out.check(), order.Rescaling.Check()); err != nil {
		return index, err
	}
	if order.Checkpoint != "" {
		var closeFile func()
		if order.Weights, closeFile, err = weightsfile.OpenGenerator(order.Checkpoint); err != nil {
			return index, err
		}
		defer closeFile()
	}
	if err := order.chooseLayers(); err != nil {
		return index, err
	}
	opened := locations{several: len(order.LayerNames) > 1}
	defer opened.close()
	for _, name := range order.LayerNames {
		order.Layers = append(order.Layers, reconstruct.Layer{
			Name: name, Features: opened.open(ctx, order.Features, name), Decoded: opened.open(ctx, order.Decoded, name), Truth: opened.open(ctx, order.Truth, name),
		})
	}
	if err = opened.err; err == nil && order.isPublished() {
		err = readAsRectified(ctx, &order.Layers[0])
	}
	if err != nil {
		return index, err
	}
	if order.Reference != "" && order.Rescaling != reconstruct.AsTheyAre {
		if order.Deviations, err = d.deviations(ctx, order); err != nil {
			return index, err
		}
	}
	order.Begin, order.Take, order.Parts = out.begin, out.save, resume.Under(order.Workspace, "pictures")
	outcome, err := d.Generate(ctx, order.Request)
	if err = cmp.Or(err, out.wait()); err != nil {
		return index, err
	}
	index = reconstruct.NewIndex(order.Request, outcome, out.labels, out.album.files)
	return index, out.finish(index)
}

func (o *Order) chooseLayers() error {
	switch {
	case o.Features == "":
		return ports.BadInput("no features are given")
	case (o.NoiseDraws != 0) != (o.Decoded != "") || (o.NoiseDraws != 0) != (o.Truth != ""):
		return ports.BadInput("the noise control needs all three of --noise, --noise-decoded and --noise-true")
	case len(o.LayerNames) > 0:
	case o.Weights.Generator != "":
		o.LayerNames = []string{o.Weights.Layer.Name}
	case o.isPublished():
		o.LayerNames = []string{publishedLayer}
	case o.Checkpoint != "":
		return ports.BadInput("%q does not say which layers the features are: name them with --layer", o.Checkpoint)
	default:
		return ports.BadInput("give a generator's weights with --checkpoint or, for one that needs none, name the features' layers with --layer")
	}
	return nil
}

// locations opens features until one fails.
type locations struct {
	several bool
	opened  []ports.Features
	err     error
}

func (l *locations) open(ctx context.Context, location, layer string) ports.Features {
	if location == "" || l.err != nil {
		return nil
	}
	const placeholder = "{layer}"
	if inner, err := os.Stat(filepath.Join(location, layer)); l.several && !strings.Contains(location, placeholder) || err == nil && inner.IsDir() {
		location = filepath.Join(location, placeholder)
	}
	opened, err := brainfiles.Files{}.OpenFeatures(ctx, strings.ReplaceAll(location, placeholder, layer))
	if err != nil {
		l.err = fmt.Errorf("layer %s: %w", layer, err)
		return nil
	}
	l.opened = append(l.opened, opened)
	return opened
}

func (l *locations) close() {
	for _, opened := range l.opened {
		opened.Close()
	}
}
