package datasets

import (
	"context"
	"os"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/ports"
)

// FindPictures lists the files that are given, and in place of each folder the pictures in it and below it, by name.
func FindPictures(ctx context.Context, filesAndFolders []string) (paths []string, err error) {
	for _, given := range filesAndFolders {
		info, err := os.Stat(given)
		if err != nil {
			return nil, ports.BadInput("cannot read a picture: %w", err)
		}
		before := len(paths)
		if !info.IsDir() {
			paths = append(paths, given)
		} else if paths, err = appendImages(ctx, paths, given, nil); err != nil {
			return nil, err
		}
		if len(paths) == before {
			return nil, ports.BadInput("%q holds no %s pictures", given, imagefile.Formats)
		}
	}
	return paths, nil
}
