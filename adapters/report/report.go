// Package report writes a run's results, or a comparison of runs, as JSON, as CSV tables and as one
// self-contained web page.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/newfolder"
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
	predictions := filepath.Join(folder, "predictions.csv")
	if err := wholefile.Write(predictions, func(out io.Writer) error { return writePredictions(out, run.Predictions) }); err != nil {
		return fmt.Errorf("cannot write %q: %w", predictions, err)
	}
	return save(folder, tables(run), asPage(PageFile, "report.html", newPage(run, config)), asJSON(ResultsFile, run))
}

func asJSON(name string, value any) document {
	return document{name, func() ([]byte, error) {
		encoded, err := json.MarshalIndent(value, "", "  ")
		return append(encoded, '\n'), err
	}}
}

// document is a file of a report, which is encoded only as it is saved.
type document struct {
	name   string
	encode func() ([]byte, error)
}

// save writes the tables, and then the documents in their order.
func save(folder string, tables []table, documents ...document) error {
	for _, d := range append(asDocuments(tables), documents...) {
		path := filepath.Join(folder, d.name)
		encoded, err := d.encode()
		if err == nil {
			err = wholefile.WriteBytes(path, encoded)
		}
		if err != nil {
			return fmt.Errorf("cannot write %q: %w", path, err)
		}
	}
	return nil
}

// saveNew is save for a folder in which nothing is replaced.
func saveNew(folder *newfolder.Folder, tables []table, documents ...document) error {
	for _, d := range append(asDocuments(tables), documents...) {
		encoded, err := d.encode()
		if err == nil {
			err = folder.Write(d.name, encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func asDocuments(tables []table) (documents []document) {
	for _, t := range tables {
		documents = append(documents, document{t.file, t.encode})
	}
	return documents
}
