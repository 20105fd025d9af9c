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

// inLab gives a study a device and plugins.
func (b *batch) inLab(config study.Config, work func(ctx context.Context, lab study.Lab) error) error {
	job := experiment.Job{Config: experiment.Config{Device: config.Device, Precision: config.Precision, Plugins: config.Plugins}}
	return b.do(job, func(ctx context.Context) error {
		var warnings []string
		files := b.files()
		files.Warn = func(sentence string) { warnings = append(warnings, sentence) }
		return work(ctx, study.Lab{Plugins: b.lab.Plugins, Files: files, Decoders: decoderfile.Files{}, Progress: b.lab.Progress, Warnings: func() []string { return warnings }})
	})
}

// doStudy resolves the config's study in a lab.
func (b *batch) doStudy(work func(ctx context.Context, lab study.Lab, config study.Config) error) error {
	return b.inLab(*b.Study, func(ctx context.Context, lab study.Lab) error {
		config, err := lab.Resolve(ctx, *b.Study)
		if err != nil {
			return err
		}
		return work(ctx, lab, config)
	})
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

// openStudy loads the network, if there is one, for as long as features are extracted.
func (b *batch) openStudy(ctx context.Context, lab study.Lab, config study.Config, places study.Places) (*study.Study, error) {
	if !config.Network.IsGiven() {
		return lab.Open(ctx, config, places)
	}
	m, notes, err := b.anyNetwork(ctx, config.Network, config.Seed)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer m.Close()
	lab.Notes = notes
	lab.Extract = func(ctx context.Context, images string, layers []string, out string) (features.Stored, error) {
		pictures, err := stimuliIn(ctx, images)
		if err != nil {
			return features.Stored{}, err
		}
		return features.Store(ctx, m, layers, pictures, lab.Progress, lab.Files, out)
	}
	return lab.Open(ctx, config, places)
}

// inStudyFolder begins either kind of study in its folder.
func (b *batch) inStudyFolder(ctx context.Context, out, name string, resolved any, work func(runfolder.StudyFolder) error) error {
	return b.inFolder(ctx, runfolder.Request{Path: out, Name: name, Subfolders: runfolder.StudySubfolders}, func(opened *runfolder.Folder) error {
		if err := opened.Begin(resolved); err != nil {
			return err
		}
		folder := opened.ForStudy()
		err := work(folder)
		if err != nil && !folder.Finished() {
			folder.Abandon()
		}
		return err
	})
}

func (b *batch) runStudy(out string) error {
	return b.doStudy(func(ctx context.Context, lab study.Lab, config study.Config) error {
		return b.inStudyFolder(ctx, out, config.Name, config, func(folder runfolder.StudyFolder) (err error) {
			var found study.Results
			if folder.Finished() {
				err = folder.ReadResults(study.Version, &found)
			} else {
				found, err = b.finishStudy(ctx, lab, config, folder)
			}
			if err != nil {
				return err
			}
			return b.printer.Study(found, folder.Path(), folder.Page())
		})
	})
}

func (b *batch) finishStudy(ctx context.Context, lab study.Lab, config study.Config, folder runfolder.StudyFolder) (found study.Results, err error) {
	if config.Data.Path, _, err = b.data.StudyData(ctx, config.Data, true); err != nil {
		return found, err
	}
	opened, err := b.openStudy(ctx, lab, config, folder)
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
	return found, folder.FinishStudy(found)
}

// withLocalData gives a check the data's path and a scratch folder, unless the data would have to be downloaded.
func (b *batch) withLocalData(ctx context.Context, config *study.Config, check func(scratch runfolder.StudyPlaces) error) error {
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
	return check(runfolder.StudyPlaces(scratch))
}

func (b *batch) checkStudy() error {
	return b.doStudy(func(ctx context.Context, lab study.Lab, config study.Config) error {
		return b.withLocalData(ctx, &config, func(scratch runfolder.StudyPlaces) error {
			opened, err := b.openStudy(ctx, lab, config, scratch)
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
	})
}
