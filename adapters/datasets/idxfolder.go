package datasets

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// split is a part of a data set, named as in MNIST's files.
type split string

const (
	train split = "train"
	test  split = "t10k"
)

// idxName matches the published names and those that unzipping tools and re-uploads give them.
var idxName = regexp.MustCompile(`^(train|t10k|test)[-_](images|labels)[-_.]idx[13][-_]ubyte(\.gz)?$`)

func publishedName(part split, kind content) string {
	return string(part) + "-" + kind.name + map[content]string{images: "-idx3", labels: "-idx1"}[kind] + "-ubyte.gz"
}

// idxFolder is a folder's IDX files.
type idxFolder struct {
	path string
	// files holds their real names under the published ones.
	files map[string]string
}

// findIDX looks in a folder, and where torchvision would keep the candidates beneath it. It returns
// nil if there are no IDX files.
func findIDX(folder string, candidates []named) (*idxFolder, error) {
	for _, place := range []string{folder, filepath.Join(folder, "raw")} {
		if found := listIDX(place); found != nil {
			return found, nil
		}
	}
	var found *idxFolder
	for _, candidate := range candidates {
		if other := listIDX(filepath.Join(folder, candidate.torchvision, "raw")); other != nil {
			if found != nil {
				return nil, ports.BadInput("%q holds two data sets: give %q or %q", folder, found.path, other.path)
			}
			found = other
		}
	}
	return found, nil
}

func listIDX(folder string) *idxFolder {
	entries, _ := os.ReadDir(folder) // most of the places tried do not exist
	files := map[string]string{}
	for _, entry := range entries {
		match := idxName.FindStringSubmatch(strings.ToLower(entry.Name()))
		if match == nil || entry.IsDir() {
			continue
		}
		part, kind := test, labels
		if match[1] == "train" {
			part = train
		}
		if match[2] == images.name {
			kind = images
		}
		if name := publishedName(part, kind); files[name] == "" { // a plain file sorts before its .gz
			files[name] = entry.Name()
		}
	}
	if len(files) == 0 {
		return nil
	}
	return &idxFolder{folder, files}
}

func (f *idxFolder) read(part split, kind content) (idxFile, error) {
	name, found := f.files[publishedName(part, kind)]
	if !found {
		return idxFile{}, ports.BadInput("%q lacks %s (zipped or not)", f.path, publishedName(part, kind))
	}
	return readIDX(filepath.Join(f.path, name), kind)
}
