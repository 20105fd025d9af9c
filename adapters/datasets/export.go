package datasets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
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
	// Folder must be empty, or not yet exist.
	Folder string
	data   ports.Dataset
	files  []string
	// made lists what to remove if the export fails.
	made []string
}

// Check refuses a folder that holds anything but hidden files.
func (w *GratingWriter) Check() error {
	entries, err := os.ReadDir(w.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ports.BadInput("cannot write the stimuli: %w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return ports.BadInput("%q already holds %q, and nothing is ever overwritten: choose a new or empty folder", w.Folder, entry.Name())
		}
	}
	return nil
}

// Start implements experiment.GratingStore.
func (w *GratingWriter) Start(data ports.Dataset, conditions []string) error {
	w.data, w.files = data, flatNames(data)
	err := os.MkdirAll(w.Folder, 0o777)
	for i := 0; i < len(conditions) && err == nil; i++ {
		// Mkdir is exclusive, so two exports that start together never share a folder.
		if err = os.Mkdir(filepath.Join(w.Folder, conditions[i]), 0o777); err == nil {
			w.made = append(w.made, filepath.Join(w.Folder, conditions[i]))
		}
	}
	if err != nil {
		return ports.BadInput("cannot write the stimuli: %w", err)
	}
	return nil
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
	return os.WriteFile(filepath.Join(w.Folder, condition, w.files[index]), encoded, 0o666)
}

// Finish implements experiment.GratingStore. The list comes last, so a cut-off export does not load.
func (w *GratingWriter) Finish(export experiment.Export) error {
	about, err := json.MarshalIndent(manifest{manifestVersion, export}, "", "  ")
	if err == nil {
		err = w.write(manifestFile, append(about, '\n'))
	}
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for index, file := range w.files {
		fmt.Fprintf(&lines, "%s/%s %d\n", export.Conditions[0], file, w.data.Label(index))
	}
	return w.write(fmt.Sprintf("test-%d-ag.lst", export.Size), lines.Bytes())
}

func (w *GratingWriter) write(name string, content []byte) error {
	file, err := os.OpenFile(filepath.Join(w.Folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	w.made = append(w.made, file.Name())
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Abandon implements experiment.GratingStore.
func (w *GratingWriter) Abandon() {
	for _, made := range w.made {
		_ = os.RemoveAll(made)
	}
}
