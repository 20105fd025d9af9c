package runfolder

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzResults takes the results of two seeds, which differ in one choice and by some JSON, all the way to a comparison's page.
func FuzzResults(f *testing.F) {
	stored := fuzzing.Files(f, "testdata/version1/config.yaml", "../imagefile/testdata/grey.png")
	const samples = `{"version":1,"samples":[{"caption":"<script>","stimulus":"a.png","edges":"a.png","gradcam":[{"layer":"l","file":"a.png"}]}]}`
	for seed := range uint64(6) {
		f.Add(fuzzing.Choices(seed, 500<<(seed%3)), uint16(0), byte(1), `"seed":999`, samples)
	}
	f.Fuzz(func(t *testing.T, choices []byte, at uint16, other byte, changes, samples string) {
		folder, choices := t.TempDir(), append(slices.Clone(choices), 0)
		for _, name := range []string{"a", "b"} {
			var run results.Run
			fuzzing.Fill(&run, choices, "hor", "ag_i4_hor", "deleted", "mixed", "MNIST", "icpnet")
			run.Version = results.Version
			text, _ := json.Marshal(run)
			if choices[int(at)%len(choices)] = other; name == "b" {
				text = append(bytes.TrimSuffix(text, []byte("}")), ","+changes+"}"...)
			}
			fuzzing.Save(t, folder, filepath.Join(name, report.ResultsFile), text)
			fuzzing.Save(t, folder, filepath.Join(name, configFile), stored[0])
		}
		fuzzing.Save(t, folder, filepath.Join("b", samplesFolder, samplesFile), samples)
		fuzzing.Save(t, folder, filepath.Join("b", samplesFolder, "a.png"), stored[1])
		fuzzing.Frugal(t, 256)
		comparison, err := Compare([]string{folder}, nil)
		if fuzzing.Refused(t, err, folder) {
			return
		}
		files := report.ComparisonFiles{Folder: folder, Page: "page", Table: "table", JSON: "json"}
		if fuzzing.Refused(t, report.WriteComparison(files, comparison), folder) {
			return
		}
		if page, err := os.ReadFile(filepath.Join(folder, files.Page)); err != nil || bytes.Contains(page, []byte(fuzzing.Markup)) {
			t.Fatalf("the page is missing, or has a script: %v", err)
		}
	})
}

// FuzzRecord demands that a run goes on only under a record that has its config, and that a record which is refused stays as it was.
func FuzzRecord(f *testing.F) {
	f.Add(`{"version":1,"kind":"run-record","config":{"seed":"1"},"data":{"train":"ab"},"plugins":[{"kind":"loss","name":"a"}],` +
		`"sittings":[{"started":"2026-01-02T03:04:05Z","seconds":1.5,"host":"a","program":{"version":"1"},"device":{"name":"cpu"},"pieces":["a"]}]}`)
	f.Add(`{"version":1,"kind":"run-record","config":{"seed":"1"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		path := fuzzing.Save(t, t.TempDir(), recordFile, text)
		folder, err := Open(Request{Path: filepath.Dir(path)})
		if err == nil {
			defer folder.Close()
			err = folder.Begin(map[string]int{"seed": 1})
		}
		if fuzzing.Refused(t, err, filepath.Dir(path)) {
			if after, _ := os.ReadFile(path); string(after) != text {
				t.Fatalf("the record has become %s", after)
			}
			return
		}
		if !fuzzing.Refused(t, folder.Pin(map[string]string{"train": "ab", "test": "cd"}), folder.Path()) {
			if stored, err := readRecord(folder.Path()); err != nil || stored.Config["seed"] != "1" || stored.Data["test"] != "cd" {
				t.Fatalf("%+v: %v", stored, err)
			}
		}
	})
}
