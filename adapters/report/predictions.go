package report

import (
	"encoding/csv"
	"io"

	"github.com/percept-vision/percept/core/results"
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
