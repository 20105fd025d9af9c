package datasets

import (
	"cmp"
	"encoding/json"
	"os"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

const kanizsaFile = "kanizsa.json"

// WriteKanizsa saves the figures and their parameters in a new or empty folder, and names the pictures' files.
func WriteKanizsa(folder string, k stimuli.Kanizsa) (files []string, err error) {
	w := GratingWriter{Folder: folder}
	if err := cmp.Or(k.Check(), w.Check()); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, ports.BadInput("cannot write the stimuli: %w", err)
	}
	defer func() {
		if err != nil {
			w.Abandon()
		}
	}()
	for _, figure := range k.Figures() {
		files = append(files, figure.Name()+".png")
		encoded, err := imagefile.EncodePNG(figure.Picture)
		if err == nil {
			err = w.write(figure.Name()+".png", encoded)
		}
		if err != nil {
			return nil, err
		}
	}
	about, err := json.MarshalIndent(struct {
		Version int `json:"version"`
		stimuli.Kanizsa
	}{manifestVersion, k}, "", "  ")
	if err != nil {
		return nil, err
	}
	return files, w.write(kanizsaFile, append(about, '\n'))
}
