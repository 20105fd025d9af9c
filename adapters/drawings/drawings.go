// Package drawings saves what is drawn for a picture as a PNG file, and never replaces a file.
package drawings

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

// Into saves the drawing for a.jpg as a-KIND.png in the folder or, if that is taken, as a-KIND-2.png
// and so on. It returns nil for no folder.
func Into(folder, kind string) experiment.Saver {
	if folder == "" {
		return nil
	}
	tried := map[string]int{}
	return func(file string, drawn picture.Picture) (string, error) {
		encoded, err := imagefile.EncodePNG(drawn)
		if err != nil {
			return "", err
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return "", ports.BadInput("cannot save pictures: %w", err)
		}
		stem := filepath.Join(folder, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))+"-"+kind)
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
		return ports.BadInput("cannot save a picture: %w", err)
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
