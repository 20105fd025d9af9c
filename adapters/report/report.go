// Package report writes a run's results, or a comparison of runs, as JSON, as CSV tables and as one
// self-contained web page.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/results"
)

// The files that every run has, beside its tables.
const (
	ResultsFile = "results.json"
	PageFile    = "report.html"
)

// DecodingPage is a reconstruction study's second page.
const DecodingPage = "decoding.html"

// Write puts the results, the tables and the page into a folder. The page shows config, the text of
// the resolved config. Each file appears whole or not at all, and ResultsFile comes last, so a folder
// that has it has them all.
func Write(folder string, run results.Run, config string) error {
	run.Version = results.Version
	// A reader of the JSON gets empty lists, not null.
	run.Warnings, run.Notes = append([]string{}, run.Warnings...), append([]string{}, run.Notes...)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot write the results: %w", err)
	}
	for _, t := range tables(run) {
		if err := save(folder, t.file, t.encode); err != nil {
			return err
		}
	}
	predictions := filepath.Join(folder, "predictions.csv")
	if err := wholefile.Write(predictions, func(out io.Writer) error { return WritePredictions(out, run.Predictions) }); err != nil {
		return fmt.Errorf("cannot write %q: %w", predictions, err)
	}
	if err := save(folder, PageFile, render("report.html", newPage(run, config))); err != nil {
		return err
	}
	return save(folder, ResultsFile, asJSON(run))
}

func asJSON(document any) func() ([]byte, error) {
	return func() ([]byte, error) {
		encoded, err := json.MarshalIndent(document, "", "  ")
		return append(encoded, '\n'), err
	}
}

func save(folder, name string, encode func() ([]byte, error)) error {
	path := filepath.Join(folder, name)
	encoded, err := encode()
	if err == nil {
		err = wholefile.WriteBytes(path, encoded)
	}
	if err != nil {
		return fmt.Errorf("cannot write %q: %w", path, err)
	}
	return nil
}
