package datasets

import (
	"context"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// OpenMasks implements ports.StimulusFolders. A picture's mask has its path within the folder or,
// failing that, the longest end of that path. A mask in a subfolder also serves a bare name.
func OpenMasks(ctx context.Context, folder string, data ports.Dataset) (ports.Dataset, []int, error) {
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
	owners := map[string]string{}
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
			continue
		case len(found) > 1:
			return nil, nil, ports.BadInput("either %q or %q could be the mask of %q: keep one", found[0], found[1], name)
		case owners[found[0]] != "" && owners[found[0]] != name:
			return nil, nil, ports.BadInput("%q could be the mask of either %q or %q: give the masks the pictures' subfolders", found[0], owners[found[0]], name)
		}
		owners[found[0]], indices, files = name, append(indices, index), append(files, found[0])
	}
	if indices == nil {
		return nil, nil, ports.BadInput("none of the %d pictures in %q is named as a mask: that of %q would be %q", len(paths), folder, data.Name(0), stem(data.Name(0))+".png")
	}
	return masks{subset.Of(data, indices), files}, indices, nil
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// maskKey leaves out what may differ between a picture's name and its mask's: the extension, the
// letter case, and the zeros before a number.
func maskKey(name string) string {
	folder, file := path.Split(strings.ToLower(stem(name)))
	if number, err := strconv.ParseUint(file, 10, 64); err == nil {
		file = strconv.FormatUint(number, 10)
	}
	return folder + file
}

type masks struct {
	ports.Dataset
	files []string
}

func (m masks) Picture(index int) (picture.Picture, error) { return imagefile.Read(m.files[index]) }
