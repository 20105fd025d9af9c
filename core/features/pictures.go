package features

import (
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Pictures are what a model is shown.
type Pictures struct {
	// Names has a path, or any other name, for each picture.
	Names []string
	// Read is called from several goroutines at once.
	Read func(index int) (picture.Picture, error)
}

// FromFiles reads each picture when it is needed.
func FromFiles(files []string, read func(file string) (picture.Picture, error)) Pictures {
	return Pictures{files, func(index int) (picture.Picture, error) { return read(files[index]) }}
}

// FromDataset takes all the pictures of a data set.
func FromDataset(data ports.Dataset) Pictures {
	names := make([]string, data.Len())
	for i := range names {
		names[i] = data.Name(i)
	}
	return Pictures{names, data.Picture}
}

// Labels are the names without their folders and extensions. Brain data is matched by them, so no two may be equal.
func (p Pictures) Labels() ([]string, error) {
	labels, owners := make([]string, len(p.Names)), map[string]string{}
	for i, name := range p.Names {
		// macOS may store an accent apart from its letter.
		file := norm.NFC.String(filepath.Base(name))
		labels[i] = strings.TrimSuffix(file, path.Ext(file))
		if other, taken := owners[labels[i]]; taken {
			return nil, ports.BadInput("%q and %q would both have the label %q: rename one", other, name, labels[i])
		}
		owners[labels[i]] = name
	}
	return labels, nil
}

// Join puts sets of pictures end to end.
func Join(sets ...Pictures) (joined Pictures) {
	for _, set := range sets {
		joined.Names = append(joined.Names, set.Names...)
	}
	joined.Read = func(index int) (picture.Picture, error) {
		rest := sets
		for ; index >= len(rest[0].Names); rest = rest[1:] {
			index -= len(rest[0].Names)
		}
		return rest[0].Read(index)
	}
	return joined
}
