package runfolder

import (
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// SaveWeights implements experiment.Archive.
func (f *Folder) SaveWeights(weights ports.Weights) error {
	return weightsfile.Write(f.place(weightsFile), weights)
}

// BestWeights is the path of what SaveWeights has stored, or "".
func (f *Folder) BestWeights() string {
	if !exists(f.Path(), weightsFile) {
		return ""
	}
	return f.place(weightsFile)
}

// SaveLastGood implements experiment.Archive.
func (f *Folder) SaveLastGood(weights ports.Weights) (path string, err error) {
	return f.place(lastGoodFile), weightsfile.Write(f.place(lastGoodFile), weights)
}

// SaveResults implements experiment.Archive.
func (f *Folder) SaveResults(run results.Run) error {
	return f.Finish(func() error {
		if err := writeSamples(f.place(samplesFolder), run.Samples); err != nil {
			return err
		}
		return report.Write(f.Path(), run, string(f.config))
	})
}

// Results implements experiment.Archive.
func (f *Folder) Results() (results.Run, error) {
	stored, err := read(f.Path())
	return stored.Run, err
}
