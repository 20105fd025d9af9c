package datasets

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// gratingLayout says where each picture is in each condition: at parent/condition/name.
type gratingLayout struct {
	// pictures has their names and labels.
	pictures *set
	parent   func(index int) string
	// exported is what Percept noted, if it wrote them.
	exported manifest
}

// Gratings implements ports.StimulusFolders.
// The folder holds one subfolder a condition, or is one of these, or is their list file.
// Without a list, each condition has one subfolder a class.
func (Library) Gratings(ctx context.Context, folder string, classes []string) (ports.StoredGratings, error) {
	place, only := filepath.Clean(folder), ""
	if isCondition(filepath.Base(place)) {
		place, only = filepath.Dir(place), filepath.Base(place)
	}
	layout, err := findLayout(ctx, place, only)
	if err != nil {
		return ports.StoredGratings{}, err
	}
	conditions, err := conditionFolders(layout.parent(0), only)
	if err == nil {
		err = layout.pictures.matchModel(classes)
	}
	if err != nil {
		return ports.StoredGratings{}, err
	}
	stored := ports.StoredGratings{Conditions: map[string]ports.Dataset{}, Offset: layout.exported.Offset, Warnings: layout.exported.Warnings}
	if only == "" {
		stored.Exported = layout.exported.Conditions
	}
	for _, condition := range conditions {
		s := *layout.pictures
		file := func(index int) string {
			return filepath.Join(layout.parent(index), condition, filepath.FromSlash(s.name(index)))
		}
		// A missing file is met now, and not after hours of training.
		for index := 0; index < s.Len() && err == nil; index++ {
			if _, err = os.Stat(file(index)); err != nil {
				err = ports.BadInput("every condition must have the same pictures: %w", err)
			}
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return ports.StoredGratings{}, err
		}
		s.load = func(index int) (picture.Picture, error) { return imagefile.Read(file(index)) }
		stored.Conditions[strings.ToLower(condition)] = &s
	}
	return stored, nil
}

func findLayout(ctx context.Context, place, only string) (gratingLayout, error) {
	found, err := findLists(place)
	if err != nil {
		return gratingLayout{}, err
	}
	if !found.isFolder {
		return listedLayout(place)
	}
	if file, err := found.gratingFile(); err != nil {
		return gratingLayout{}, err
	} else if file != "" {
		return listedLayout(file)
	}
	conditions, err := conditionFolders(place, only)
	if err != nil {
		return gratingLayout{}, err
	}
	first := filepath.Join(place, conditions[0])
	if classes, _, _ := list(first); len(classes) == 0 {
		return gratingLayout{}, ports.BadInput("the gratings in %q have no labels: they need a list beside that folder, named like test-224-ag.lst, or one subfolder a class", first)
	}
	pictures, err := openImageFolder(ctx, first)
	return gratingLayout{pictures: pictures, parent: func(int) string { return place }}, err
}

// listedLayout puts the condition in place of the folder in each path that is named like one, or
// else of the last, as the authors' code does.
func listedLayout(file string) (gratingLayout, error) {
	pictures, names, err := readList(file)
	if err != nil {
		return gratingLayout{}, err
	}
	parents := make([]string, len(names))
	for i, listed := range names {
		steps := strings.Split(listed, "/")
		at := slices.IndexFunc(steps, isCondition)
		if at < 0 {
			at = len(steps) - 2
		}
		parents[i], names[i] = beside(file, strings.Join(steps[:max(at, 0)], "/")), path.Join(steps[at+1:]...)
	}
	layout := gratingLayout{pictures: pictures, parent: func(index int) string { return parents[index] }}
	return layout, layout.readManifest(filepath.Join(filepath.Dir(file), manifestFile))
}

// readManifest takes what only an export can tell, such as the classes' names and the offset.
func (l *gratingLayout) readManifest(file string) error {
	text, err := textfile.Read(file, maxListBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	exported := &l.exported
	if err == nil {
		err = json.Unmarshal([]byte(text), exported)
	}
	switch {
	case err != nil:
		return ports.BadInput("cannot read %q: %w", file, err)
	case exported.Version != manifestVersion:
		return ports.BadInput("%q has version %d, but this program reads version %d", file, exported.Version, manifestVersion)
	case !l.pictures.positional || len(l.pictures.classes) > len(exported.Classes):
		return ports.BadInput("%q has labels that do not number the %d classes in %q", l.pictures.origin, len(exported.Classes), file)
	}
	l.pictures.classes = exported.Classes
	l.pictures.positional = !exported.MNIST && slices.Equal(exported.Classes, model.Numbered(len(exported.Classes)))
	return nil
}

func conditionFolders(parent, only string) ([]string, error) {
	folders, _, err := list(parent)
	folders = slices.DeleteFunc(folders, func(name string) bool { return !isCondition(name) || only != "" && name != only })
	if err == nil && len(folders) == 0 {
		err = ports.BadInput("%q holds no ready-made gratings, which are in one folder a condition, named like ag_i4_hor", parent)
	}
	return folders, err
}
