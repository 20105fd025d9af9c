// Package datasets opens labelled pictures: sets known by name, IDX files, folders of images and list
// files. It also opens masks, and reads and writes ready-made gratings.
package datasets

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Request says where the data is. It needs a Name, a Folder or both.
type Request struct {
	// Name is one of Names. Without a Folder, the set is built in or downloaded.
	Name string
	// Folder holds IDX files or pictures. With a Name, it must hold that set's published files.
	Folder string
	// Cache keeps downloads. The default is percept/datasets in the user's cache folder.
	Cache string
	// Downloading, if it is set, is told of each download as it starts.
	Downloading func(url string)
}

// Source is an opened data set. Train and Test have the same classes.
type Source struct {
	// Name is for readers: a published set's title, or else the folder's own name.
	Name        string
	Train, Test ports.Dataset
	// Mean and Deviation are the set's customary ones, for every channel. Without any, both are 0.
	Mean, Deviation float64
	// MNIST is set for MNIST's digits, the only ones to which published grating scores apply.
	MNIST bool
	// Fashion is set for Fashion-MNIST.
	Fashion bool
	// GratingFolder is set if there are ready-made gratings, for OpenGratings.
	GratingFolder string
}

// Open gives a training set and a test set.
func Open(ctx context.Context, request Request) (Source, error) {
	source, sets, err := open(ctx, request, test, train)
	if err != nil {
		return Source{}, err
	}
	source.Train, source.Test = sets[train], sets[test]
	return source, sets[test].relabel(sets[train].classes, "the training set")
}

// OpenTest gives a test set alone, with its labels matched by name to a model's classes. Besides all
// that Open takes, the folder may simply have one subfolder a class, or be a list file. If it has
// only ready-made gratings, Test is nil. Without classes, the set keeps its own.
func OpenTest(ctx context.Context, request Request, classes []string) (Source, error) {
	source, sets, err := open(ctx, request, test)
	if err != nil || sets[test] == nil {
		return source, err
	}
	source.Test = sets[test]
	return source, sets[test].matchModel(classes)
}

func open(ctx context.Context, request Request, parts ...split) (Source, map[split]*set, error) {
	known := slices.IndexFunc(published, func(n named) bool { return n.name == request.Name })
	switch {
	case request.Name == "" && request.Folder == "":
		return Source{}, nil, ports.BadInput("no data is given: give a folder, or one of %s", strings.Join(Names(), ", "))
	case request.Name == "":
		return openFolder(ctx, request.Folder, parts)
	case request.Name == sampleName && request.Folder != "":
		return Source{}, nil, ports.BadInput("%s is built in: give either that name or the folder %q", sampleName, request.Folder)
	case request.Name == sampleName:
		return openIDX(sample(), readSample, parts)
	case known < 0:
		return Source{}, nil, suggest.Unknown("data set", request.Name, Names())
	case request.Folder != "":
		return openCopy(published[known], request.Folder, parts)
	}
	return openIDX(published[known], func(part split, kind content) (idxFile, error) {
		return published[known].fetch(ctx, request, part, kind)
	}, parts)
}

// openCopy reads a published set from a folder. MNIST and Fashion-MNIST have the same file names,
// so only the content tells them apart.
func openCopy(want named, folder string, parts []split) (Source, map[split]*set, error) {
	if _, _, err := list(folder); err != nil {
		return Source{}, nil, err
	}
	found, err := findIDX(folder, []named{want})
	if err != nil {
		return Source{}, nil, err
	}
	if found == nil {
		found = &idxFolder{path: folder}
	}
	return openIDX(want, func(part split, kind content) (idxFile, error) {
		file, err := found.read(part, kind)
		if err == nil && file.digest != want.digest(part, kind) {
			err = ports.BadInput("%q is not %s's file, by its SHA-256: to use it as it is, give the folder without the name %s",
				file.path, want.about.Name, want.name)
		}
		return file, err
	}, parts)
}

var errNoSplit = errors.New("needs the subfolders train and test, each with one subfolder a class, or train.lst and test.lst, or IDX files")

func openFolder(ctx context.Context, folder string, parts []split) (Source, map[split]*set, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return Source{}, nil, err
	}
	source := Source{Name: filepath.Base(absolute)}
	if found, err := findIDX(folder, published); err != nil {
		return Source{}, nil, err
	} else if found != nil {
		return openIDX(named{about: source}, found.read, parts)
	}

	lists, err := findLists(folder)
	if err != nil {
		return Source{}, nil, err
	}
	if lists.hasGratings() {
		source.GratingFolder = folder
	}
	places, openSplit := lists.splits, openList
	if !slices.ContainsFunc(parts, func(part split) bool { return places[part] != "" }) {
		if openSplit = openImageFolder; lists.isFolder {
			if places, err = splitFolders(folder); err != nil {
				return Source{}, nil, err
			}
		}
	}
	if places[test] == "" && !slices.Contains(parts, train) {
		if lists.hasGratings() {
			return source, nil, nil
		} else if len(places)+len(lists.splits) == 0 {
			places[test] = folder
		}
	}
	sets := map[split]*set{}
	for _, part := range parts {
		if places[part] == "" {
			return Source{}, nil, ports.BadInput("%q %w", folder, errNoSplit)
		}
		if sets[part], err = openSplit(ctx, places[part]); err != nil {
			return Source{}, nil, err
		}
	}
	if sets[train] != nil && lists.splits[train] == "" {
		err = checkEveryClassOccurs(sets[train])
	}
	return source, sets, err
}

// openIDX describes the files as a published set if they are one, and else as assumed.
func openIDX(assumed named, read func(split, content) (idxFile, error), parts []split) (Source, map[split]*set, error) {
	pairs := map[split]idxPair{}
	for _, part := range parts {
		var pair idxPair
		var err error
		if pair.labels, err = read(part, labels); err != nil {
			return Source{}, nil, err
		}
		if pair.images, err = read(part, images); err != nil {
			return Source{}, nil, err
		}
		pairs[part] = pair
	}
	for _, known := range published {
		if !slices.ContainsFunc(parts, func(part split) bool { return pairs[part].digests() != known.digests[part] }) {
			assumed = known
		}
	}
	sets := map[split]*set{}
	for _, part := range parts {
		var err error
		if sets[part], err = pairs[part].set(assumed.classes); err != nil {
			return Source{}, nil, err
		}
	}
	return assumed.about, sets, nil
}
