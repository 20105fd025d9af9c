package study

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

func (s *Study) extract(ctx context.Context) (err error) {
	for i, images := range s.config.ImageLocations() {
		if s.extracted[images], err = s.lab.Extract(ctx, images, fmt.Sprint(i+1, "-", filepath.Base(images))); err != nil {
			return err
		}
	}
	return nil
}

// extractedBytes is 0 for a simulation, whose features stay in memory.
func (s *Study) extractedBytes() (bytes int64) {
	for _, stored := range s.extracted {
		if !s.lab.IsSimulated {
			bytes += storedBytes(stored)
		}
	}
	return bytes
}

func storedBytes(stored features.Stored) (bytes int64) {
	for _, layer := range stored.Layers {
		bytes += bytesPerValue * int64(len(stored.Labels)) * int64(LayerSize{Shape: layer.Shape}.Units())
	}
	return bytes
}

// Extraction stores the layers of images under a name, once for all the tries and jobs of a study.
type Extraction struct {
	Lab
	Archive Archive
	Network ports.Network
	Layers  []string
}

// Store takes a name that ends in .npy for arrays in place of folders.
func (e Extraction) Store(ctx context.Context, pictures features.Pictures, name string) (features.Stored, error) {
	if err := reconstruct.PinPictures(ctx, e.Archive, "images "+name, pictures, e.Progress); err != nil {
		return features.Stored{}, err
	}
	out := e.Archive.Extracted(name)
	stored, err := features.Describe(ctx, e.Network, e.Layers, pictures, out)
	if err != nil || e.IsFinished {
		return stored, err
	}
	return stored, resume.Once(e.Archive, extractionParts+name, func() error {
		for _, layer := range stored.Layers {
			if err := e.Archive.Clear(layer.Path); err != nil {
				return err
			}
		}
		if err := e.Archive.Afford(ports.Needs{Results: storedBytes(stored)}); err != nil {
			return err
		}
		_, err := features.Store(ctx, e.Network, e.Layers, pictures, e.Progress, e.Files, out)
		for i := 0; i < len(stored.Layers) && err == nil; i++ {
			err = e.Archive.Sync(stored.Layers[i].Path)
		}
		return err
	})
}

// OpenWithImages is Open for a config whose parts have images. The network is needed only until it returns.
func (l Lab) OpenWithImages(ctx context.Context, c Config, archive Archive, network ports.Network, open func(ctx context.Context, images string) (features.Pictures, error)) (*Study, error) {
	if err := reconstruct.PinNetwork(archive, "network", network); err != nil {
		return nil, err
	}
	extraction := Extraction{Lab: l, Archive: archive, Network: network, Layers: c.LayerNames()}
	l.Extract = func(ctx context.Context, images, name string) (features.Stored, error) {
		pictures, err := open(ctx, images)
		if err != nil {
			return features.Stored{}, err
		}
		return extraction.Store(ctx, pictures, name)
	}
	return l.Open(ctx, c, archive)
}
