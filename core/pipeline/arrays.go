package pipeline

import (
	"context"
	"fmt"
	"strconv"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// openImages opens a folder of pictures, or an array of them. Those of an array with no labels
// are named by their rows, and pair with the brain's samples by order.
func (p *Pipeline) openImages(ctx context.Context, location string) (pictures features.Pictures, byOrder bool, err error) {
	if !p.lab.IsArray(location) {
		pictures, err = p.lab.Stimuli(ctx, location)
		return pictures, false, err
	}
	rows, err := p.lab.Files.OpenFeatures(ctx, location)
	if err != nil {
		return pictures, false, err
	}
	defer rows.Close()
	held, err := reconstruct.RowPictures(ctx, rows)
	if err != nil {
		return pictures, false, fmt.Errorf("%s: %w", location, err)
	}
	pictures.Names, byOrder = rows.Layout().Labels, rows.Layout().Labels == nil
	for i := range held {
		if p.config.ColumnMajor {
			held[i] = held[i].Transposed()
		}
		if byOrder {
			pictures.Names = append(pictures.Names, strconv.Itoa(i))
		}
	}
	pictures.Read = func(index int) (picture.Picture, error) { return held[index], nil }
	return pictures, byOrder, nil
}

// storeImages extracts the features of a part's images.
func (p *Pipeline) storeImages(ctx context.Context, location, name string) (features.Pictures, features.Stored, error) {
	pictures, byOrder, err := p.openImages(ctx, location)
	if err != nil {
		return pictures, features.Stored{}, err
	}
	extraction := study.Extraction{Lab: p.lab.Lab, Archive: p.archive, Network: p.network, Layers: p.config.LayerNames()}
	if byOrder {
		extraction.Files, name = unlabelled{extraction.Files}, name+".npy"
	}
	stored, err := extraction.Store(ctx, pictures, name)
	return pictures, stored, err
}

// unlabelled stores features without their labels.
type unlabelled struct{ ports.DecodingFiles }

func (u unlabelled) CreateFeatures(path string, layout ports.FeatureLayout) (ports.FeatureWriter, error) {
	layout.Labels = nil
	return u.DecodingFiles.CreateFeatures(path, layout)
}
