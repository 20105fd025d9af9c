package datasets

import (
	"context"
	"errors"
	"os"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/features"
)

// OpenUnlabelled gives pictures to learn from where classes do not matter: the training set of
// anything that Open takes, or else all the pictures in a folder and below it.
func OpenUnlabelled(ctx context.Context, request Request) (features.Pictures, error) {
	_, sets, err := open(ctx, request, train)
	if err == nil {
		return features.FromDataset(sets[train]), nil
	}
	if info, _ := os.Stat(request.Folder); info == nil || !errors.Is(err, errNoSplit) {
		return features.Pictures{}, err
	}
	files, err := FindPictures(ctx, []string{request.Folder})
	return features.FromFiles(files, imagefile.Read), err
}
