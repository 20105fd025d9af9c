package report

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// PredictionsFile is a new CSV file. It is claimed before the scoring, which may take hours.
type PredictionsFile struct {
	file  *os.File
	saved bool
}

// ClaimPredictions makes the file, which must not exist.
func ClaimPredictions(path string) (*PredictionsFile, error) {
	claimed := &PredictionsFile{}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		claimed.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, ports.BadInput("%q exists, and is never overwritten: choose another file for the predictions", path)
	} else if err != nil {
		return nil, ports.BadInput("cannot write the predictions: %w", err)
	}
	return claimed, nil
}

// Save fills the file.
func (f *PredictionsFile) Save(predictions results.Predictions) error {
	err := errors.Join(writePredictions(f.file, predictions), f.file.Close())
	f.saved = err == nil
	return err
}

// Release removes the file unless it was saved, so that the same command can be tried again.
func (f *PredictionsFile) Release() {
	if !f.saved {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
	}
}
