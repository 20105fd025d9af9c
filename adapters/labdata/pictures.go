package labdata

import (
	"context"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/features"
)

// OpenUnlabelled opens the training pictures of a folder, or else of a named set.
func (l Library) OpenUnlabelled(ctx context.Context, folderOrName string) (features.Pictures, error) {
	request, err := l.folderOrName(folderOrName)
	if err != nil {
		return features.Pictures{}, err
	}
	return datasets.OpenUnlabelled(ctx, request)
}
