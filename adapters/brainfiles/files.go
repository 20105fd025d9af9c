// Package brainfiles opens stored brain activity, features and bdpy's decoders, whatever their
// format, and writes features.
package brainfiles

import (
	"context"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/scans"
	"github.com/percept-vision/percept/ports"
)

// Files is ports.DecodingFiles on the local disk.
type Files struct {
	// Progress and Warn tell of scans, which take time and may have runs excluded. Either may be nil.
	Progress ports.Progress
	Warn     func(sentence string)
}

var _ ports.DecodingFiles = Files{}

// OpenBrain opens BData, an array, or a description of scans.
func (f Files) OpenBrain(_ context.Context, location string) (ports.Brain, error) {
	at, err := ParseLocation(location)
	if err != nil {
		return nil, err
	}
	if scans.IsDescription(at.Path) {
		return f.openScans(at)
	}
	return openTable(at, true)
}

// OpenFeatures opens a folder with a file for each stimulus, an array, or columns of BData.
func (Files) OpenFeatures(_ context.Context, location string) (ports.Features, error) {
	at, err := ParseLocation(location)
	if err != nil {
		return nil, err
	}
	if at.folder {
		return openStore(at)
	}
	t, err := openTable(at, false)
	if err != nil {
		return nil, err
	}
	return t.asFeatures(at)
}

// openTable opens a file whose samples are the rows of one array.
func openTable(at Location, brain bool) (*table, error) {
	if err := at.Allow(tableOptions...); err != nil {
		return nil, err
	}
	file, err := arrayfile.Open(at.Path)
	if err != nil {
		return nil, err
	}
	t := &table{file: file, labels: map[string]labelSource{}}
	if isBData(file.Root) && !file.Root.Has(at.Variable) {
		err = t.readBData(at)
	} else {
		err = t.readArray(at, brain)
	}
	if err == nil {
		err = t.applyOptions(at)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return t, nil
}

var tableOptions = []string{labelsOption, runsOption, positionsOption}

func (t *table) applyOptions(at Location) error {
	if value, given := at.Options[positionsOption]; value != "" {
		return ports.BadInput("%s: %s= takes no value: it leaves the voxels' positions out", at.Path, positionsOption)
	} else if given {
		t.coordinate = nil
	}
	return t.chooseLabels(at)
}
