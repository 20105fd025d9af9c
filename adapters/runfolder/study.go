package runfolder

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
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

// StudySubfolders are those that either kind of study fills.
var StudySubfolders = []string{decodersFolder, decodedFolder, extractedFolder, scratchFolder, generatorsFolder, reconstructionsFolder}

// ForStudy gives the places of a study in a folder that was opened with StudySubfolders.
func (f *Folder) ForStudy() StudyFolder { return StudyFolder{f, StudyPlaces(f.Path())} }

// FinishStudy stores the results.
func (f StudyFolder) FinishStudy(found study.Results) error {
	return f.finish(func() error { return report.WriteStudy(f.Path(), found, string(f.config)) })
}

func (f StudyFolder) finish(write func() error) error {
	if err := os.RemoveAll(f.Scratch("")); err != nil {
		return err
	}
	return f.Finish(write)
}

// Abandon removes what a study that failed cannot use again.
func (f StudyFolder) Abandon() {
	_ = os.RemoveAll(f.Scratch(""))
	_ = os.RemoveAll(f.Extracted(""))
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
