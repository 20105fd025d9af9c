package precomputed

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/ports"
)

// folder finds the label of a picture by the picture's name.
type folder struct {
	root string
	// listings holds the subfolders that have been read.
	listings map[string]listing
	// owners gives the picture that each label went to.
	owners map[string]string
}

// listing has the names of one folder's images, by their keys.
type listing map[string][]string

func newFolder(root string) *folder {
	return &folder{root: root, listings: map[string]listing{}, owners: map[string]string{}}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (f *folder) find(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", ports.BadInput("the picture %q can have no label in %q: its name must be a relative path that stays inside a folder", name, f.root)
	}
	subfolder, file := path.Split(name)
	place := filepath.Join(f.root, subfolder)
	images, err := f.list(place)
	if err != nil {
		return "", ports.BadInput("the picture %q has no label: %w", name, err)
	}
	// Labels counted from 1 would each fit a picture, and all be wrong.
	if isNumber(name) && len(images["0"]) == 0 {
		return "", ports.BadInput("%q is missing: the labels of an IDX set are named by the pictures' indices, counted from 0", filepath.Join(place, "0.png"))
	}
	found := images.labelsOf(file)
	if len(found) == 0 {
		return "", ports.BadInput("the picture %q has no label: there is no %q, nor that name with another image extension", name, filepath.Join(place, imagefile.Stem(file)+".png"))
	}
	if len(found) > 1 {
		return "", ports.BadInput("the picture %q has several labels in %q: keep one of %q", name, place, found)
	}
	label := filepath.Join(place, found[0])
	if owner, taken := f.owners[label]; taken && owner != path.Clean(name) {
		return "", ports.BadInput("%q could be the label of %q or of %q: give each its own, with the picture's whole name, as in %q", label, owner, name, file+".png")
	}
	f.owners[label] = path.Clean(name)
	return label, nil
}

// labelsOf tries the picture's whole name as a label's stem, and then its stem. An exact spelling
// comes before any other.
func (l listing) labelsOf(file string) []string {
	for _, wanted := range []string{file, imagefile.Stem(file)} {
		alike := l[imagefile.Key(wanted)]
		exact := slices.DeleteFunc(slices.Clone(alike), func(label string) bool { return imagefile.Stem(label) != wanted })
		if len(exact) > 0 && !isNumber(file) {
			return exact
		}
		if len(alike) > 0 {
			return alike
		}
	}
	return nil
}

func (f *folder) list(place string) (listing, error) {
	if images, ok := f.listings[place]; ok {
		return images, nil
	}
	entries, err := os.ReadDir(place)
	if err != nil {
		return nil, err
	}
	images := listing{}
	for _, entry := range entries {
		// One in a format that cannot be read is listed too, so that the error says so.
		if isImage, err := imagefile.IsImage(entry.Name()); (isImage || err != nil) && !entry.IsDir() {
			key := imagefile.Key(imagefile.Stem(entry.Name()))
			images[key] = append(images[key], entry.Name())
		}
	}
	f.listings[place] = images
	return images, nil
}
