package runfolder

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

const (
	decodersFolder  = "decoders"
	decodedFolder   = "decoded_features"
	extractedFolder = "stimulus_features"
	scratchFolder   = "scratch.incomplete"
)

// StudyPlaces is a folder as a study.Places. Below each of its subfolders, the order is bdpy's.
type StudyPlaces string

// Extracted implements study.Places.
func (p StudyPlaces) Extracted(name string) string {
	return filepath.Join(string(p), extractedFolder, name)
}

// Scratch implements study.Places.
func (p StudyPlaces) Scratch(name string) string {
	return filepath.Join(string(p), scratchFolder, name)
}

// Decoder implements study.Places.
func (p StudyPlaces) Decoder(cell study.Cell) string {
	return filepath.Join(string(p), decodersFolder, cell.Layer, cell.Subject, cell.Area+".decoder")
}

// Decoded implements study.Places.
func (p StudyPlaces) Decoded(cell study.Cell, trials study.Trials) string {
	return filepath.Join(string(p), decodedFolder, string(trials), cell.Layer, cell.Subject, cell.Area)
}

// StudyFolder keeps one decoding study.
type StudyFolder struct {
	*Folder
	StudyPlaces
}

// ClaimStudy is Claim for a study, which also saves its resolved config.
func ClaimStudy(path string, resolved study.Config, device ports.Device) (StudyFolder, error) {
	folder, err := claimStudy(path, resolved.Name, device)
	if err != nil {
		return folder, err
	}
	return folder, folder.saveConfig(config.Marshal(resolved))
}

func claimStudy(path, title string, device ports.Device) (StudyFolder, error) {
	for _, name := range []string{decodersFolder, decodedFolder, extractedFolder, scratchFolder, generatorsFolder, reconstructionsFolder} {
		if path != "" && exists(path, name) {
			return StudyFolder{}, errHolds(path, name)
		}
	}
	folder, err := Claim(path, title, device)
	if err != nil {
		return StudyFolder{}, err
	}
	return StudyFolder{folder, StudyPlaces(folder.path)}, nil
}

// Finish stores the results.
func (f StudyFolder) Finish(found study.Results) error {
	if err := f.tidy(); err != nil {
		return err
	}
	return report.WriteStudy(f.path, found, string(f.config))
}

func (f StudyFolder) tidy() error {
	if err := os.RemoveAll(f.Scratch("")); err != nil {
		return err
	}
	return f.saveTimings()
}

// Abandon ends a study that failed, and reports whether it keeps finished decoders, decoded
// features, generators or pictures. If there are none, it gives the folder back.
func (f StudyFolder) Abandon() (kept bool) {
	_ = os.RemoveAll(f.Scratch(""))
	var outputs []string
	for _, name := range []string{decodersFolder, decodedFolder, generatorsFolder, reconstructionsFolder} {
		outputs = append(outputs, filepath.Join(f.path, name))
	}
	for _, folder := range outputs {
		_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, _ error) error {
			if kept = kept || entry != nil && !entry.IsDir(); kept {
				return fs.SkipAll
			}
			return nil
		})
	}
	if !kept {
		for _, folder := range append(outputs, f.Extracted("")) {
			_ = os.RemoveAll(folder)
		}
		f.Folder.Abandon()
	}
	return kept
}

func isStudy(folder string) bool {
	var head struct{ Kind string }
	file, err := os.Open(filepath.Join(folder, report.ResultsFile))
	if err != nil {
		return false
	}
	defer file.Close()
	return json.NewDecoder(io.LimitReader(file, maxJSONBytes)).Decode(&head) == nil && (head.Kind == study.Kind || head.Kind == pipeline.Kind)
}
