// Package datasets opens labelled pictures: sets known by name, IDX files, folders of images and list
// files. It also opens masks, reads and writes ready-made gratings, and downloads a study's public data.
package datasets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Library has the ways to open data, and tells the user of downloads. Open and OpenOffline are
// experiment.Openers, and it is a ports.StimulusFolders.
type Library struct{ Logger *zap.Logger }

func (l Library) query(name, folder string) query {
	return query{Name: name, Folder: folder, Downloading: func(url string) { l.Logger.Info("downloading " + url) }}
}

func (l Library) folderOrName(given string) (query, error) {
	if _, err := os.Stat(given); !os.IsNotExist(err) {
		return l.query("", given), nil
	}
	if !slices.Contains(Names(), given) {
		return query{}, fmt.Errorf("there is no such folder, and it is an %w", suggest.Unknown("data set", given, Names()))
	}
	return l.query(given, ""), nil
}

// Open downloads a named set if it must.
func (l Library) Open(ctx context.Context, name, folder string) (experiment.Data, error) {
	return openBoth(ctx, l.query(name, folder))
}

// OpenOffline lets the built-in digits stand in for a set that would have to be downloaded.
func (l Library) OpenOffline(ctx context.Context, name, folder string) (experiment.Data, error) {
	data, standIn, err := openOffline(ctx, l.query(name, folder))
	if standIn {
		l.Logger.Warn(data.Name + " is not on this machine, so a run will download it; the built-in digits stand in for it here")
	}
	return data, err
}

// OpenTest opens at most limit test pictures, or all for 0, of a folder or else of a named set.
// Their labels are matched to the classes, if any are given.
func (l Library) OpenTest(ctx context.Context, folderOrName string, classes []string, limit int) (experiment.Data, error) {
	q, err := l.folderOrName(folderOrName)
	if err != nil {
		return experiment.Data{}, err
	}
	data, err := openTest(ctx, q, classes)
	if err == nil && data.Test != nil {
		data.Test = subset.First(data.Test, limit)
	}
	return data, err
}

// OpenPart is OpenTest for either the test or the training pictures, with their own classes.
func (l Library) OpenPart(ctx context.Context, folderOrName string, ofTraining bool, limit int) (ports.Dataset, error) {
	if !ofTraining {
		data, err := l.OpenTest(ctx, folderOrName, nil, limit)
		if err == nil && data.Test == nil {
			err = ports.BadInput("%q has only ready-made gratings: give their folders in place of --data", folderOrName)
		}
		return data.Test, err
	}
	q, err := l.folderOrName(folderOrName)
	if err != nil {
		return nil, err
	}
	data, err := openBoth(ctx, q)
	if err != nil {
		return nil, err
	}
	return subset.First(data.Train, limit), nil
}

// OpenUnlabelled gives pictures to learn from where classes do not matter: the training set of a
// folder or a named set, or else all the pictures in the folder and below it.
func (l Library) OpenUnlabelled(ctx context.Context, folderOrName string) (features.Pictures, error) {
	q, err := l.folderOrName(folderOrName)
	if err != nil {
		return features.Pictures{}, err
	}
	_, sets, err := open(ctx, q, train)
	if err == nil {
		return features.FromDataset(sets[train]), nil
	}
	if !errors.Is(err, errNoSplit) {
		return features.Pictures{}, err
	}
	files, err := FindPictures(ctx, []string{q.Folder})
	return features.FromFiles(files, imagefile.Read), err
}
