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
