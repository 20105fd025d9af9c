package illusionfiles

import (
	"encoding/json"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/stimuli"
)

const kanizsaFile, kanizsaVersion = "kanizsa.json", 1

// WriteKanizsa saves the figures and their parameters in a new or empty folder, and names the pictures' files.
func WriteKanizsa(folder string, k stimuli.Kanizsa) (files []string, err error) {
	if err := k.Check(); err != nil {
		return nil, err
	}
	about, err := json.MarshalIndent(struct {
		Version int `json:"version"`
		stimuli.Kanizsa
	}{kanizsaVersion, k}, "", "  ")
	if err != nil {
		return nil, err
	}
	err = newfolder.Fill(folder, func(f *newfolder.Folder) error {
		for _, figure := range k.Figures() {
			files = append(files, figure.Name()+".png")
			encoded, err := imagefile.EncodePNG(figure.Picture)
			if err == nil {
				err = f.Write(figure.Name()+".png", encoded)
			}
			if err != nil {
				return err
			}
		}
		return f.Write(kanizsaFile, append(about, '\n'))
	})
	return files, err
}
