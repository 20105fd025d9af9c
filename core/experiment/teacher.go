package experiment

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// prepareLabels finds the faults of a teacher before training, and takes up its stored labels.
func (l Lab) prepareLabels(ctx context.Context, s *setup) error {
	if !s.session.LearnsEdges() {
		return nil
	}
	teacher, labels, data := s.config.Teacher, s.session.Labels, s.session.Data
	// A folder's files are no cheaper to identify than to read, and any of them may be missing.
	readsFolder := slices.ContainsFunc(slices.Collect(maps.Values(teacher.Options)), isFolder)
	switch {
	case l.LabelCache == nil:
	case readsFolder:
		labels.KeepIn(l.LabelCache.Scratch())
	default:
		manifest, err := l.Plugins.Describe(ctx, ports.KindTeacher, teacher.Name)
		if err != nil {
			return err
		}
		labels.KeepIn(l.LabelCache.Open(ports.LabelSource{
			Teacher: manifest, Options: teacher.Options, Size: s.model.Input().Size, Device: l.Compute.Device(), Data: s.data.Name,
		}))
	}
	remarks, err := track(l.Progress, "Checking labels", min(train.CheckedLabels, data.Len()), func(advance func(int)) ([]string, error) {
		defer advance(min(train.CheckedLabels, data.Len()))
		return s.session.CheckLabels(ctx)
	})
	if s.notes = append(s.notes, remarks...); err != nil || !readsFolder {
		return err
	}
	task := l.Progress.Start("Reading labels", data.Len())
	defer task.End()
	return labels.Fetch(ctx, data, task.Advance)
}

// prepareNewLabels is prepareLabels for the jobs of a matrix, many of which have the same labels.
func (l Lab) prepareNewLabels(seen map[string]bool) step {
	return func(ctx context.Context, s *setup) error {
		labels := fmt.Sprint(s.config.Data, s.config.Teacher, s.network.Traits().Input.Size, s.session.LearnsEdges())
		if seen[labels] {
			return nil
		}
		seen[labels] = true
		return l.prepareLabels(ctx, s)
	}
}

func isFolder(option any) bool {
	path, _ := option.(string)
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
