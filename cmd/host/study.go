package main

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/study"
)

// asDecoding resolves a decoding study.
func (b *batch) asDecoding(ctx context.Context, plugins runfolder.Watched, lab study.Lab) (anyStudy, error) {
	config, err := lab.Resolve(ctx, *b.Study)
	return studyKind[study.Results, study.Forecast]{
		batch: b, plugins: plugins, config: &config, resolved: config, stages: config.Stages(), version: study.Version,
		open: func(ctx context.Context, folder runfolder.StudyFolder, _ bool) (openStudy[study.Results, study.Forecast], error) {
			lab.IsFinished = folder.Finished()
			return b.openDecoding(ctx, lab, config, folder)
		},
		finish: runfolder.StudyFolder.FinishStudy, print: b.printer.Study, printForecast: b.printer.StudyForecast,
	}, err
}

func (b *batch) network(ctx context.Context, network study.Network, seed uint64) (*model.Model, []string, error) {
	if network.Weights == study.RandomWeights {
		m, err := network.Untrained(ctx, b.lab.Compute, b.lab.Plugins, seed)
		return m, nil, err
	}
	return b.load(ctx, weightsfile.Request{Weights: network.Weights, Spec: network.Spec()})
}

func stimuliIn(ctx context.Context, folder string) (features.Pictures, error) {
	paths, err := datasets.FindPictures(ctx, []string{folder})
	return features.FromFiles(paths, imagefile.Read), err
}

// openDecoding loads the network, if there is one, for as long as features are extracted.
func (b *batch) openDecoding(ctx context.Context, lab study.Lab, config study.Config, archive study.Archive) (*study.Study, error) {
	if !config.Network.IsGiven() {
		return lab.Open(ctx, config, archive)
	}
	m, notes, err := b.anyNetwork(ctx, config.Network, config.Seed)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer m.Close()
	if err := reconstruct.PinNetwork(archive, "network", m); err != nil {
		return nil, err
	}
	lab.Notes = notes
	lab.Extract = func(ctx context.Context, images, name string) (features.Stored, error) {
		pictures, err := stimuliIn(ctx, images)
		if err != nil {
			return features.Stored{}, err
		}
		return study.Extraction{Lab: lab, Archive: archive, Network: m, Layers: config.LayerNames()}.Store(ctx, pictures, name)
	}
	return lab.Open(ctx, config, archive)
}
