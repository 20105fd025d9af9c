package datasets

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// Masks implements ports.StimulusFolders. A picture's mask has its path within the folder or,
// failing that, the longest end of that path. A mask in a subfolder also serves a bare name.
func (Library) Masks(ctx context.Context, folder string, data ports.Dataset) (ports.Dataset, []int, error) {
	paths, err := appendImages(ctx, nil, folder, nil)
	if err != nil {
		return nil, nil, err
	}
	byPath, byFile := map[string][]string{}, map[string][]string{}
	for _, file := range paths {
		relative, _ := filepath.Rel(folder, file) // the path was joined to the folder
		key := maskKey(filepath.ToSlash(relative))
		byPath[key], byFile[path.Base(key)] = append(byPath[key], file), append(byFile[path.Base(key)], file)
	}
	var indices []int
	var files []string
	owners, zero := map[string]string{}, ""
	for index := range data.Len() {
		name := data.Name(index)
		found := byFile[maskKey(name)]
		for key, more := maskKey(name), true; more; _, key, more = strings.Cut(key, "/") {
			if byPath[key] != nil {
				found = byPath[key]
				break
			}
		}
		switch {
		case found == nil:
			if path.Base(maskKey(name)) == "0" {
				zero = name
			}
			continue
		case len(found) > 1:
			return nil, nil, ports.BadInput("either %q or %q could be the mask of %q: keep one", found[0], found[1], name)
		case owners[found[0]] != "" && owners[found[0]] != name:
			return nil, nil, ports.BadInput("%q could be the mask of either %q or %q: give the masks the pictures' subfolders", found[0], owners[found[0]], name)
		}
		owners[found[0]], indices, files = name, append(indices, index), append(files, found[0])
	}
	if indices == nil {
		return nil, nil, ports.BadInput("none of the %d pictures in %q is named as a mask: that of %q would be %q", len(paths), folder, data.Name(0), imagefile.Stem(data.Name(0))+".png")
	}
	// Masks counted from 1 would each fit a picture, and all be wrong.
	if zero != "" && byFile["0"] == nil {
		return nil, nil, ports.BadInput("the pictures are counted from 0, but %q has no mask 0, so its masks may be counted from 1: "+
			"give them their pictures' numbers or, to leave out the picture %q, give it a blank mask, %q", folder, zero, imagefile.Stem(zero)+".png")
	}
	return masks{subset.Of(data, indices), files}, indices, nil
}

func maskKey(name string) string { return imagefile.Key(imagefile.Stem(name)) }

type masks struct {
	ports.Dataset
	files []string
}

func (m masks) Picture(index int) (picture.Picture, error) { return imagefile.Read(m.files[index]) }
