// Package edgemaps saves edge maps as PNG files, and never replaces a file.
package edgemaps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Into saves the map of a.jpg as a-edges.png in the folder or, if that is taken, as a-edges-2.png
// and so on. It returns nil for no folder.
func Into(folder string) experiment.EdgeSaver {
	if folder == "" {
		return nil
	}
	tried := map[string]int{}
	return func(file string, edges picture.Picture) (string, error) {
		encoded, err := imagefile.EncodePNG(edges)
		if err != nil {
			return "", err
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return "", ports.BadInput("cannot save edge maps: %w", err)
		}
		stem := filepath.Join(folder, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))+"-edges")
		for {
			path := stem + ".png"
			if tried[stem]++; tried[stem] > 1 {
				path = fmt.Sprintf("%s-%d.png", stem, tried[stem])
			}
			if err := create(path, encoded); !errors.Is(err, fs.ErrExist) {
				return path, err
			}
		}
	}
}

func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return ports.BadInput("cannot save an edge map: %w", err)
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
