package main

import (
	"context"

	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
)

// asPipeline resolves a reconstruction study.
func (b *batch) asPipeline(ctx context.Context, plugins runfolder.Watched, decoding study.Lab) (anyStudy, error) {
	lab := pipeline.Lab{Lab: decoding, Compute: b.lab.Compute, Sources: pipeline.Sources{
		Network: b.network, Subject: b.anyNetwork, Stimuli: stimuliIn, Pictures: b.data.OpenUnlabelled, Excluded: reconstructions.Excluded,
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
