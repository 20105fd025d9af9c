package main

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/hub"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/jobs"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// studyJobs is runJobs for either kind of study.
func (b *batch) studyJobs(results runfolder.Jobs) (all []ports.Job, err error) {
	var frozen ports.FrozenConfig
	if b.Study != nil {
		frozen, err = config.Freeze(b.path, *b.Study, b.Study.AsPaths)
	} else {
		frozen, err = config.Freeze(b.path, *b.Pipeline, b.Pipeline.AsPaths)
	}
	if err != nil {
		return nil, err
	}
	err = b.withStudy(nil, func(ctx context.Context, s anyStudy) error {
		stages, err := s.readyForJobs(ctx, string(results))
		all = jobs.OfStudy(stages, frozen, b.Resources)
		return err
	})
	return all, err
}

func (k studyKind[R, F]) readyForJobs(ctx context.Context, out string) ([][]string, error) {
	request, err := runfolder.ForStudy(out, k.config.Name, k.stages, nil)
	if err == nil {
		err = runfolder.Unchanged(out, k.resolved, request.Subfolders...)
	}
	if err != nil {
		return nil, err
	}
	if runfolder.Finished(out) {
		// No job will hold it to its data.
		return k.stages, k.inStudyFolder(ctx, out, nil, func(folder runfolder.StudyFolder) error {
			_, err := k.work(ctx, folder, false)
			return err
		})
	}
	return k.stages, k.download(ctx, *k.config)
}

// download fetches what a study names, since compute nodes often have no network.
func (b *batch) download(ctx context.Context, config study.Config) error {
	if config.Data.Path == "" {
		if _, _, err := b.data.StudyData(ctx, config.Data, true); err != nil {
			return err
		}
	}
	networks := []study.Network{config.Network}
	if b.Pipeline != nil {
		networks = append(networks, b.Pipeline.Simulation.Network)
		for _, name := range b.Pipeline.DataSets() {
			if _, err := b.data.OpenUnlabelled(ctx, name); err != nil {
				return err
			}
		}
	}
	for _, network := range networks {
		if hub.IsName(network.Weights) || network.Observer.IsGiven() {
			opened, _, err := b.studyModel(ctx, network, config.Seed)
			if err != nil {
				return fmt.Errorf("network: %w", err)
			}
			opened.Close()
		}
	}
	return nil
}
