package main

import (
	"context"
	"fmt"
	"os"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/decoderfile"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/study"
)

// doStudy gives the config's study a device and plugins, and resolves it.
func (b *batch) doStudy(work func(ctx context.Context, lab study.Lab, config study.Config) error) error {
	job := experiment.Job{Config: experiment.Config{Device: b.Study.Device, Precision: b.Study.Precision}}
	return b.do(job, func(ctx context.Context) error {
		var warnings []string
		files := b.files()
		files.Warn = func(sentence string) { warnings = append(warnings, sentence) }
		lab := study.Lab{Plugins: b.lab.Plugins, Files: files, Decoders: decoderfile.Files{}, Progress: b.lab.Progress, Warnings: func() []string { return warnings }}
		config, err := lab.Resolve(ctx, *b.Study)
		if err != nil {
			return err
		}
		return work(ctx, lab, config)
	})
}

// openStudy loads the network, if there is one, for as long as features are extracted.
func (b *batch) openStudy(ctx context.Context, lab study.Lab, config study.Config, places study.Places) (*study.Study, error) {
	network := config.Network
	if network.Weights == "" {
		return lab.Open(ctx, config, places)
	}
	m, notes, err := b.load(ctx, weightsfile.Request{
		Weights: network.Weights,
		Spec:    model.Spec{Backbone: network.Backbone.Name, Options: network.Backbone.Options, Mean: network.Mean, Deviation: network.Deviation},
	})
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer m.Close()
	lab.Notes = notes
	lab.Extract = func(ctx context.Context, images string, layers []string, out string) (features.Stored, error) {
		paths, err := datasets.FindPictures(ctx, []string{images})
		if err != nil {
			return features.Stored{}, err
		}
		return features.Store(ctx, m, layers, features.FromFiles(paths, imagefile.Read), lab.Progress, lab.Files, out)
	}
	return lab.Open(ctx, config, places)
}

func (b *batch) runStudy(out string) error {
	return b.doStudy(func(ctx context.Context, lab study.Lab, config study.Config) (err error) {
		folder, err := runfolder.ClaimStudy(out, config, b.lab.Compute.Device())
		if err != nil {
			return err
		}
		defer func() {
			if err != nil && folder.Abandon() {
				b.logger.Info(fmt.Sprintf("the decoders and features that were finished are in %q", folder.Path()))
			}
		}()
		if config.Data.Path, _, err = b.data.StudyData(ctx, config.Data, true); err != nil {
			return err
		}
		opened, err := b.openStudy(ctx, lab, config, folder)
		if err != nil {
			return err
		}
		defer opened.Close()
		found, err := opened.Run(ctx)
		if err != nil {
			return err
		}
		if err := folder.Finish(found); err != nil {
			return err
		}
		return b.printer.Study(found, folder.Path(), folder.Page())
	})
}

func (b *batch) checkStudy() error {
	return b.doStudy(func(ctx context.Context, lab study.Lab, config study.Config) error {
		path, absent, err := b.data.StudyData(ctx, config.Data, false)
		if err != nil {
			return err
		}
		if config.Data.Path = path; absent {
			return b.printer.StudyForecast(study.Forecast{Design: study.Design{Name: config.Name}, Absent: config.Data.URL})
		}
		scratch, err := os.MkdirTemp("", "percept-check")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		opened, err := b.openStudy(ctx, lab, config, runfolder.StudyPlaces(scratch))
		if err != nil {
			return err
		}
		defer opened.Close()
		forecast, err := opened.Check(ctx)
		if err != nil {
			return err
		}
		return b.printer.StudyForecast(forecast)
	})
}
