package main

import (
	"context"

	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
)

// doPipeline is doStudy for a reconstruction study.
func (b *batch) doPipeline(work func(ctx context.Context, lab pipeline.Lab, config pipeline.Config) error) error {
	return b.inLab(b.Pipeline.Config, func(ctx context.Context, decoding study.Lab) error {
		lab := pipeline.Lab{Lab: decoding, Compute: b.lab.Compute, Sources: pipeline.Sources{
			Network: b.network, Subject: b.anyNetwork, Stimuli: stimuliIn, Pictures: b.data.OpenUnlabelled, Excluded: reconstructions.Excluded,
			IsArray: reconstructions.IsArray, Labelled: b.data.Open, Checkpoint: weightsfile.OpenGenerator, Deviations: reconstructions.ReadDeviations,
		}}
		config, err := lab.Resolve(ctx, *b.Pipeline)
		if err != nil {
			return err
		}
		return work(ctx, lab, config)
	})
}

func (b *batch) runPipeline(out string) error {
	return b.doPipeline(func(ctx context.Context, lab pipeline.Lab, config pipeline.Config) error {
		return b.inStudyFolder(ctx, out, config.Name, config, func(folder runfolder.StudyFolder) (err error) {
			var found pipeline.Results
			if folder.Finished() {
				err = folder.ReadResults(pipeline.Version, &found)
			} else {
				found, err = b.finishPipeline(ctx, lab, config, folder)
			}
			if err != nil {
				return err
			}
			return b.printer.Reconstruction(found, folder.Path(), folder.Page())
		})
	})
}

func (b *batch) finishPipeline(ctx context.Context, lab pipeline.Lab, config pipeline.Config, folder runfolder.StudyFolder) (found pipeline.Results, err error) {
	if config.Data.Path, _, err = b.data.StudyData(ctx, config.Data, true); err != nil {
		return found, err
	}
	opened, err := lab.Open(ctx, config, folder)
	if err != nil {
		return found, err
	}
	defer opened.Close()
	if err := folder.PinPlugins(b.lab.Plugins.Used()); err != nil {
		return found, err
	}
	if found, err = opened.Run(ctx); err != nil {
		return found, err
	}
	return found, folder.FinishPipeline(found)
}

func (b *batch) checkPipeline() error {
	return b.doPipeline(func(ctx context.Context, lab pipeline.Lab, config pipeline.Config) error {
		lab.IsCheck, lab.Labelled = true, b.data.OpenOffline
		return b.withLocalData(ctx, &config.Config, func(scratch runfolder.StudyPlaces) error {
			opened, err := lab.Open(ctx, config, scratch)
			if err != nil {
				return err
			}
			defer opened.Close()
			forecast, err := opened.Check(ctx)
			if err != nil {
				return err
			}
			return b.printer.ReconstructionForecast(forecast)
		})
	})
}
