package labdata

import (
	"context"
	"os"

	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// OpenPart opens at most limit test or training pictures, or all for 0, of a folder or else of a named set.
func (l Library) OpenPart(ctx context.Context, folderOrName string, train bool, limit int) (ports.Dataset, error) {
	if !train {
		data, err := l.OpenTest(ctx, folderOrName, nil, limit)
		if err == nil && data.Test == nil {
			err = ports.BadInput("%q has only ready-made gratings: give their folders in place of --data", folderOrName)
		}
		return data.Test, err
	}
	name, folder := "", folderOrName
	if _, err := os.Stat(folderOrName); os.IsNotExist(err) {
		name, folder = folder, ""
	}
	data, err := l.Open(ctx, name, folder)
	if err != nil {
		return nil, err
	}
	return subset.First(data.Train, limit), nil
}
