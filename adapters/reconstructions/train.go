package reconstructions

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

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
	Exclude   []string
	Out       string
	Workspace ports.Workspace
}

// Train saves the weights in a new file.
func (d Desk) Train(ctx context.Context, course Course) (trained reconstruct.Trained, err error) {
	if exists(course.Out) {
		return trained, ports.BadInput("%q is there already, and nothing is ever overwritten: choose a new name", course.Out)
	}
	if course.Excluded, err = Excluded(ctx, course.Exclude); err != nil {
		return trained, err
	}
	if course.Pictures, err = d.OpenPictures(ctx, course.Data); err != nil {
		return trained, err
	}
	work := course.Workspace
	course.Parts, course.Scalars, course.Series = work, work, course.series()
	course.Begin = func(described ports.TrainedGenerator, pictures features.Pictures) error {
		err := work.Begin(map[string]any{"generator": described.Generator, "options": described.Options, "layer": described.Layer.Name, "seed": described.Seed})
		if err == nil {
			err = reconstruct.PinNetwork(work, "weights", course.Backbone)
		}
		if err != nil {
			return err
		}
		return reconstruct.PinPictures(ctx, work, "data", pictures, d.Progress)
	}
	trained, err = d.Studio.Train(ctx, course.Lesson)
	if diverged, is := errors.AsType[reconstruct.Diverged](err); is {
		return trained, course.keepLastGood(diverged)
	} else if err != nil {
		return trained, err
	}
	return trained, weightsfile.WriteGenerator(course.Out, trained.TrainedGenerator)
}

// series differs between trainings with other settings, so that one's curves do not replace another's.
func (c Course) series() string {
	return fmt.Sprintf("%s-%08x", c.Generator, crc32.ChecksumIEEE(fmt.Append(nil, c.Options, c.Layer, c.Seed, c.Data, c.Exclude, c.Backbone.Spec())))
}

// keepLastGood saves them under a free name, in place of a state that could only diverge again.
func (c Course) keepLastGood(diverged reconstruct.Diverged) error {
	extension := filepath.Ext(c.Out)
	stem := strings.TrimSuffix(c.Out, extension) + "-last-good"
	path := stem + extension
	for number := 2; exists(path); number++ {
		path = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
	err := weightsfile.WriteGenerator(path, diverged.LastGood)
	if err == nil {
		err = c.Workspace.Forget(reconstruct.StateKey)
	}
	return diverged.KeptIn(path, err)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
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
