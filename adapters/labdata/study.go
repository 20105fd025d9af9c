package labdata

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/study"
)

// StudyData gives the path of a study's data, once it is checked. Without download, a file that
// would have to be fetched is absent.
func (l Library) StudyData(ctx context.Context, data study.Data, download bool) (path string, absent bool, err error) {
	file, request := datasets.PublicFile{URL: data.URL, SHA256: data.SHA256}, l.request("", "")
	switch {
	case data.Path != "" && data.SHA256 != "":
		if err := file.Verify(data.Path); err != nil {
			return "", false, fmt.Errorf("data.path is not the file that data.sha256 names: %w", err)
		}
		return data.Path, false, nil
	case data.Path != "" || data.URL == "":
		return data.Path, false, nil
	case !download:
		path, found, err := file.Cached(request)
		return path, !found, err
	}
	if path, err = file.Fetch(ctx, request); err != nil {
		return "", false, fmt.Errorf("cannot download the data: %w\nWithout a network, copy the file here and add --set data.path=FILE", err)
	}
	return path, false, nil
}
