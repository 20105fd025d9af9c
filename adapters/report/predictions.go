package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// writePredictions writes a CSV file with a row for each stimulus. It holds one row at a time, as
// there can be millions.
func writePredictions(out io.Writer, predictions results.Predictions) error {
	writer := csv.NewWriter(out)
	header := []any{"picture", "condition", "offset", "truth", "answer", "correct", "truth_rank", "answer_probability", "truth_probability", "kept"}
	if err := writer.Write(record(header, "version")); err != nil {
		return err
	}
	bit := map[bool]int{true: 1}
	for _, sheet := range predictions.Sheets {
		for i, picture := range sheet.Pictures {
			for j, response := range sheet.Row(i) {
				var condition, offset any = sheet.Forms[j].Condition, sheet.Forms[j].Offset
				if sheet.Forms[j] == (results.Form{}) {
					condition, offset = "clean", ""
				}
				if err := writer.Write(record([]any{
					picture.Name, condition, offset, predictions.Classes[picture.Truth], predictions.Classes[response.Answer],
					bit[response.Rank == 1], response.Rank, response.AnswerProbability, response.TruthProbability, bit[!picture.Rejected],
				}, results.Version)); err != nil {
					return err
				}
			}
		}
	}
	writer.Flush()
	return writer.Error()
}

// PredictionsFile is a new CSV file, which appears whole or not at all. It is begun before the scoring, which may take hours.
type PredictionsFile struct {
	pending *wholefile.Pending
	path    string
}

// BeginPredictions refuses a path that is taken, or that cannot be written. The file must be released.
func BeginPredictions(path string) (file PredictionsFile, err error) {
	if err := wholefile.CheckFree(path); err != nil {
		return file, err
	}
	if err = wholefile.MakeFolder(filepath.Dir(path)); err == nil {
		file.pending, err = wholefile.Create(path)
	}
	if file.path = path; err != nil {
		return file, ports.BadInput("cannot write the predictions: %w", err)
	}
	return file, nil
}

// Save fills the file, and gives it its name unless another has taken that meanwhile.
func (f PredictionsFile) Save(predictions results.Predictions) error {
	if err := cmp.Or(writePredictions(f.pending, predictions), wholefile.CheckFree(f.path)); err != nil {
		return err
	}
	return f.pending.Commit()
}

// Release removes the file unless it was saved.
func (f PredictionsFile) Release() { f.pending.Discard() }
