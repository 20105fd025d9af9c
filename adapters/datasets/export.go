package datasets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

const (
	manifestFile    = "stimuli.json"
	manifestVersion = 1
)

type manifest struct {
	Version int `json:"version"`
	experiment.Export
}

// GratingWriter is an experiment.GratingStore that writes the layout of ICPNet's authors.
type GratingWriter struct {
	newfolder.Folder
	data  ports.Dataset
	files []string
}

// Start implements experiment.GratingStore.
func (w *GratingWriter) Start(data ports.Dataset, conditions []string) error {
	w.data, w.files = data, flatNames(data)
	return w.Make(conditions...)
}

var unsafeInFile = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// flatNames gives each picture a file of its own. The authors' code takes no subfolder and no space.
func flatNames(data ports.Dataset) []string {
	files, uses := make([]string, data.Len()), map[string]int{}
	for index := range files {
		name := unsafeInFile.ReplaceAllString(imagefile.Stem(data.Name(index)), "_")
		// A file's name has at most 255 bytes, and a path's end says the most.
		name = strings.ToValidUTF8(name[max(len(name)-200, 0):], "")
		files[index] = name + ".png"
		if uses[strings.ToLower(name)]++; uses[strings.ToLower(name)] > 1 {
			files[index] = fmt.Sprintf("%s~%d.png", name, uses[strings.ToLower(name)])
		}
	}
	return files
}

// Save implements experiment.GratingStore.
func (w *GratingWriter) Save(condition string, index int, grating picture.Picture) error {
	encoded, err := imagefile.EncodePNGQuickly(grating)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.Path, condition, w.files[index]), encoded, 0o666)
}

// Finish implements experiment.GratingStore. The list comes last, so a cut-off export does not load.
func (w *GratingWriter) Finish(export experiment.Export) error {
	about, err := json.MarshalIndent(manifest{manifestVersion, export}, "", "  ")
	if err == nil {
		err = w.Write(manifestFile, append(about, '\n'))
	}
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for index, file := range w.files {
		fmt.Fprintf(&lines, "%s/%s %d\n", export.Conditions[0], file, w.data.Label(index))
	}
	return w.Write(fmt.Sprintf("test-%d-ag.lst", export.Size), lines.Bytes())
}
