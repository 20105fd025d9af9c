package datasets

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// query says where the data is. It needs a Name, a Folder or both.
type query struct {
	// Name is one of Names. Without a Folder, the set is built in or downloaded.
	Name string
	// Folder holds IDX files or pictures. With a Name, it must hold that set's published files.
	Folder string
	// Cache keeps downloads. The default is percept/datasets in the user's cache folder.
	Cache string
	// Downloading, if it is set, is told of each download as it starts.
	Downloading func(url string)
}

// openBoth gives a training set and a test set.
func openBoth(ctx context.Context, q query) (experiment.Data, error) {
	data, sets, err := open(ctx, q, test, train)
	if err != nil {
		return experiment.Data{}, err
	}
	data.Train, data.Test = sets[train], sets[test]
	return data, sets[test].relabel(sets[train].classes, "the training set")
}

// openTest gives a test set alone, with its labels matched by name to a model's classes. Besides all
// that openBoth takes, the folder may simply have one subfolder a class, or be a list file. If it has
// only ready-made gratings, Test is nil. Without classes, the set keeps its own.
func openTest(ctx context.Context, q query, classes []string) (experiment.Data, error) {
	data, sets, err := open(ctx, q, test)
	if err != nil || sets[test] == nil {
		return data, err
	}
	data.Test = sets[test]
	return data, sets[test].matchModel(classes)
}

func open(ctx context.Context, q query, parts ...split) (experiment.Data, map[split]*set, error) {
	known := slices.IndexFunc(published, func(n named) bool { return n.name == q.Name })
	switch {
	case q.Name == "" && q.Folder == "":
		return experiment.Data{}, nil, ports.BadInput("no data is given: give a folder, or one of %s", strings.Join(Names(), ", "))
	case q.Name == "":
		return openFolder(ctx, q.Folder, parts)
	case q.Name == sampleName && q.Folder != "":
		return experiment.Data{}, nil, ports.BadInput("%s is built in: give either that name or the folder %q", sampleName, q.Folder)
	case q.Name == sampleName:
		return openIDX(sample(), readSample, parts)
	case known < 0:
		return experiment.Data{}, nil, suggest.Unknown("data set", q.Name, Names())
	case q.Folder != "":
		return openCopy(published[known], q.Folder, parts)
	}
	return openIDX(published[known], func(part split, kind content) (idxFile, error) {
		return published[known].fetch(ctx, q, part, kind)
	}, parts)
}

// openCopy reads a published set from a folder. MNIST and Fashion-MNIST have the same file names,
// so only the content tells them apart.
func openCopy(want named, folder string, parts []split) (experiment.Data, map[split]*set, error) {
	if _, _, err := list(folder); err != nil {
		return experiment.Data{}, nil, err
	}
	found, err := findIDX(folder, []named{want})
	if err != nil {
		return experiment.Data{}, nil, err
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

func openFolder(ctx context.Context, folder string, parts []split) (experiment.Data, map[split]*set, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return experiment.Data{}, nil, err
	}
	data := experiment.Data{Name: filepath.Base(absolute)}
	if found, err := findIDX(folder, published); err != nil {
		return experiment.Data{}, nil, err
	} else if found != nil {
		return openIDX(named{about: data}, found.read, parts)
	}

	lists, err := findLists(folder)
	if err != nil {
		return experiment.Data{}, nil, err
	}
	if lists.hasGratings() {
		data.GratingFolder = folder
	}
	places, openSplit := lists.splits, openList
	if !slices.ContainsFunc(parts, func(part split) bool { return places[part] != "" }) {
		if openSplit = openImageFolder; lists.isFolder {
			if places, err = splitFolders(folder); err != nil {
				return experiment.Data{}, nil, err
			}
		}
	}
	if places[test] == "" && !slices.Contains(parts, train) {
		if lists.hasGratings() {
			return data, nil, nil
		} else if len(places)+len(lists.splits) == 0 {
			places[test] = folder
		}
	}
	sets := map[split]*set{}
	for _, part := range parts {
		if places[part] == "" {
			return experiment.Data{}, nil, ports.BadInput("%q %w", folder, errNoSplit)
		}
		if sets[part], err = openSplit(ctx, places[part]); err != nil {
			return experiment.Data{}, nil, err
		}
	}
	if sets[train] != nil && lists.splits[train] == "" {
		err = checkEveryClassOccurs(sets[train])
	}
	return data, sets, err
}

// openIDX describes the files as a published set if they are one, and else as assumed.
func openIDX(assumed named, read func(split, content) (idxFile, error), parts []split) (experiment.Data, map[split]*set, error) {
	pairs := map[split]idxPair{}
	for _, part := range parts {
		var pair idxPair
		var err error
		if pair.labels, err = read(part, labels); err != nil {
			return experiment.Data{}, nil, err
		}
		if pair.images, err = read(part, images); err != nil {
			return experiment.Data{}, nil, err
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
			return experiment.Data{}, nil, err
		}
	}
	return assumed.about, sets, nil
}
