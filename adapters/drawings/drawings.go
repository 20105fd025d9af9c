// Package drawings saves what is drawn for a picture as a PNG file, and never replaces a file.
package drawings

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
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
		target := newfolder.Folder{Path: folder}
		if err := target.Make(); err != nil {
			return "", err
		}
		stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) + "-" + kind
		for {
			name := stem + ".png"
			if tried[stem]++; tried[stem] > 1 {
				name = fmt.Sprintf("%s-%d.png", stem, tried[stem])
			}
			if err := target.Write(name, encoded); err == nil {
				return filepath.Join(folder, name), nil
			} else if !errors.Is(err, fs.ErrExist) {
				return "", ports.BadInput("cannot save a picture: %w", err)
			}
		}
	}
}
