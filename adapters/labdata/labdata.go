// Package labdata opens data sets for experiments, and tells the user of downloads.
package labdata

import (
	"context"
	"fmt"
	"os"
	"slices"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Library has the ways to open data. Open and OpenOffline are experiment.Openers, and it is
// a ports.StimulusFolders.
type Library struct{ Logger *zap.Logger }

func (l Library) request(name, folder string) datasets.Request {
	return datasets.Request{Name: name, Folder: folder, Downloading: func(url string) { l.Logger.Info("downloading " + url) }}
}

func (l Library) folderOrName(given string) (datasets.Request, error) {
	if _, err := os.Stat(given); !os.IsNotExist(err) {
		return l.request("", given), nil
	}
	if !slices.Contains(datasets.Names(), given) {
		return datasets.Request{}, fmt.Errorf("there is no such folder, and it is an %w", suggest.Unknown("data set", given, datasets.Names()))
	}
	return l.request(given, ""), nil
}

// Open downloads a named set if it must.
func (l Library) Open(ctx context.Context, name, folder string) (experiment.Data, error) {
	source, err := datasets.Open(ctx, l.request(name, folder))
	return experiment.Data(source), err
}

// OpenOffline lets the built-in digits stand in for a set that would have to be downloaded.
func (l Library) OpenOffline(ctx context.Context, name, folder string) (experiment.Data, error) {
	source, standIn, err := datasets.OpenOffline(ctx, l.request(name, folder))
	if standIn {
		l.Logger.Warn(source.Name + " is not on this machine, so a run will download it; the built-in digits stand in for it here")
	}
	return experiment.Data(source), err
}

// OpenTest opens at most limit test pictures, or all for 0, of a folder or else of a named set.
// Their labels are matched to the classes, if any are given.
func (l Library) OpenTest(ctx context.Context, folderOrName string, classes []string, limit int) (experiment.Data, error) {
	request, err := l.folderOrName(folderOrName)
	if err != nil {
		return experiment.Data{}, err
	}
	source, err := datasets.OpenTest(ctx, request, classes)
	if err == nil && source.Test != nil {
		source.Test = subset.First(source.Test, limit)
	}
	return experiment.Data(source), err
}

// Masks implements ports.StimulusFolders.
func (Library) Masks(ctx context.Context, folder string, data ports.Dataset) (ports.Dataset, []int, error) {
	return datasets.OpenMasks(ctx, folder, data)
}

// Gratings implements ports.StimulusFolders.
func (Library) Gratings(ctx context.Context, folder string, classes []string) (ports.StoredGratings, error) {
	return datasets.OpenGratings(ctx, folder, classes)
}
