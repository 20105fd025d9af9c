package runfolder

import (
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/ports"
)

const (
	generatorsFolder      = "generators"
	reconstructionsFolder = "reconstructions"
)

// SaveNetwork implements pipeline.Archive. The weights lie beside the features that they give.
func (p StudyPlaces) SaveNetwork(weights ports.Weights) error {
	if err := os.MkdirAll(p.Extracted(""), 0o777); err != nil {
		return err
	}
	return weightsfile.Write(p.Extracted("network.safetensors"), weights)
}

// SaveGenerator implements pipeline.Archive.
func (p StudyPlaces) SaveGenerator(label string, trained ports.TrainedGenerator) error {
	folder := filepath.Join(string(p), generatorsFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return weightsfile.WriteGenerator(filepath.Join(folder, label+".safetensors"), trained)
}

// Album implements pipeline.Archive.
func (p StudyPlaces) Album(labels []string, names ...string) (pipeline.Album, error) {
	return reconstructions.NewAlbum(filepath.Join(string(p), reconstructionsFolder, filepath.Join(names...)), labels)
}

// FinishPipeline stores the results.
func (f StudyFolder) FinishPipeline(found pipeline.Results) error {
	return f.finish(func() error { return report.WriteReconstruction(f.Path(), found, string(f.config)) })
}
