package reconstructions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// Course is a lesson whose pictures are still to be opened.
type Course struct {
	reconstruct.Lesson
	// Data is a data set's name, or a folder.
	Data string
	// Exclude has pictures, folders of them, and locations of arrays whose samples are pictures.
	Exclude []string
	Out     string
}

// Train saves the weights in a new file.
func (d Desk) Train(ctx context.Context, course Course) (trained reconstruct.Trained, err error) {
	if err := checkVacant(course.Out); err != nil {
		return trained, err
	}
	if course.Excluded, err = Excluded(ctx, course.Exclude); err != nil {
		return trained, err
	}
	if course.Pictures, err = d.OpenPictures(ctx, course.Data); err != nil {
		return trained, err
	}
	if trained, err = d.Studio.Train(ctx, course.Lesson); err != nil {
		return trained, err
	}
	return trained, weightsfile.WriteGenerator(course.Out, trained.TrainedGenerator)
}

// checkVacant finds out before the training whether its result can be saved.
func checkVacant(path string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		var file *os.File
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
			return errors.Join(file.Close(), os.Remove(path))
		} else if errors.Is(err, fs.ErrExist) {
			return ports.BadInput("%q is there already, and nothing is ever overwritten: choose a new name", path)
		}
	}
	return ports.BadInput("cannot save the weights: %w", err)
}

// IsArray reports whether a source of pictures is neither one of them nor a folder.
func IsArray(source string) bool {
	info, _ := os.Stat(source)
	isImage, _ := imagefile.IsImage(source)
	return !isImage && (info == nil || !info.IsDir())
}

// Excluded opens pictures, folders of them, and arrays whose samples are grey pictures.
func Excluded(ctx context.Context, sources []string) (all features.Pictures, err error) {
	// A picture is either held, or read by its name.
	held := map[int]picture.Picture{}
	for _, source := range sources {
		if !IsArray(source) {
			files, err := datasets.FindPictures(ctx, []string{source})
			if err != nil {
				return all, err
			}
			all.Names = append(all.Names, files...)
			continue
		}
		rows, err := brainfiles.Files{}.OpenFeatures(ctx, source)
		if err != nil {
			return all, err
		}
		pictures, err := reconstruct.RowPictures(ctx, rows)
		if err = errors.Join(err, rows.Close()); err != nil {
			return all, fmt.Errorf("%s: %w", source, err)
		}
		for _, p := range pictures {
			held[len(all.Names)], all.Names = p, append(all.Names, source)
		}
	}
	all.Read = func(index int) (picture.Picture, error) {
		if p, found := held[index]; found {
			return p, nil
		}
		return imagefile.Read(all.Names[index])
	}
	return all, nil
}
