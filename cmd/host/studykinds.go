package main

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/observer"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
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

// studyModel opens a study's network that is no observer.
func (b *batch) studyModel(ctx context.Context, network study.Network, seed uint64) (*model.Model, []string, error) {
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
	m, notes, err := b.studyNetwork(ctx, config.Network, config.Seed)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer m.Close()
	lab.Notes = notes
	return lab.OpenWithImages(ctx, config, archive, m, stimuliIn)
}

// studyNetwork opens a study's network, which may be an observer.
func (b *batch) studyNetwork(ctx context.Context, network study.Network, seed uint64) (ports.Network, []string, error) {
	if !network.Observer.IsGiven() {
		return b.studyModel(ctx, network, seed)
	}
	opened, err := observer.Open(ctx, b.lab.Plugins, network.Observer.Name, network.Observer.Options)
	return opened, nil, err
}

// asPipeline resolves a reconstruction study.
func (b *batch) asPipeline(ctx context.Context, plugins runfolder.Watched, decoding study.Lab) (anyStudy, error) {
	lab := pipeline.Lab{Lab: decoding, Compute: b.lab.Compute, Sources: pipeline.Sources{
		Network: b.studyModel, Subject: b.studyNetwork, Stimuli: stimuliIn, Pictures: b.data.OpenUnlabelled, Excluded: reconstructions.Excluded,
		IsArray: reconstructions.IsArray, Labelled: b.data.Open, Checkpoint: weightsfile.OpenGenerator, Deviations: reconstructions.ReadDeviations,
	}}
	config, err := lab.Resolve(ctx, *b.Pipeline)
	return studyKind[pipeline.Results, pipeline.Forecast]{
		batch: b, plugins: plugins, config: &config.Config, resolved: config, stages: config.Stages(), version: pipeline.Version,
		open: func(ctx context.Context, folder runfolder.StudyFolder, isCheck bool) (openStudy[pipeline.Results, pipeline.Forecast], error) {
			if lab.IsCheck, lab.IsFinished = isCheck, folder.Finished(); isCheck {
				lab.Labelled = b.data.OpenOffline
			}
			return lab.Open(ctx, config, folder)
		},
		finish: runfolder.StudyFolder.FinishPipeline, print: b.printer.Reconstruction, printForecast: b.printer.ReconstructionForecast,
	}, err
}
