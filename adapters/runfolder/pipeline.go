package runfolder

import (
	"path/filepath"

	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/ports"
)

const (
	generatorsFolder      = "generators"
	reconstructionsFolder = "reconstructions"
)

// SaveNetwork implements pipeline.Archive. The weights lie beside the features that they give.
func (f StudyFolder) SaveNetwork(weights ports.Weights) error {
	if err := wholefile.MakeFolder(f.Extracted("")); err != nil {
		return err
	}
	return weightsfile.Write(f.Extracted("network.safetensors"), weights)
}

// Generator implements pipeline.Archive.
func (f StudyFolder) Generator(label string) string {
	return filepath.Join(f.Path(), generatorsFolder, label+".safetensors")
}

// SaveGenerator implements pipeline.Archive.
func (f StudyFolder) SaveGenerator(label string, trained ports.TrainedGenerator) error {
	if err := wholefile.MakeFolder(filepath.Dir(f.Generator(label))); err != nil {
		return err
	}
	return weightsfile.WriteGenerator(f.Generator(label), trained)
}

// Album implements pipeline.Archive.
func (f StudyFolder) Album(labels []string, names ...string) (pipeline.Album, error) {
	return reconstructions.NewAlbum(filepath.Join(f.Path(), reconstructionsFolder, filepath.Join(names...)), labels)
}

// FinishPipeline stores the results.
func (f StudyFolder) FinishPipeline(found pipeline.Results) error {
	return f.Finish(func() error { return report.WriteReconstruction(f.Path(), found, string(f.config)) })
}
