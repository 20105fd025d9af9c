package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/adapters/scans"
	"github.com/percept-vision/percept/core/preprocess"
)

// Preprocessed prints a line for each run of scans that were saved in a file.
func (p Printer) Preprocessed(saved *scans.Scans, file string) error {
	result := struct {
		File     string               `json:"file"`
		Samples  int                  `json:"samples"`
		Voxels   int                  `json:"voxels"`
		ROIs     map[string]int       `json:"rois"`
		Runs     []preprocess.Outcome `json:"runs"`
		Warnings []string             `json:"warnings"`
	}{file, len(saved.Trials), len(saved.Voxels), map[string]int{}, saved.Outcomes, append([]string{}, saved.Warnings...)}
	for _, region := range saved.Regions {
		result.ROIs[region.Name] = len(region.Columns)
	}
	known := func(format string, value *float64, scale float64) string {
		if value == nil {
			return "-"
		}
		return fmt.Sprintf(format, *value*scale)
	}
	return p.print(result, func(words page) {
		words.row("RUN", "TRIALS", "REPEATS", "HIT RATE", "MOVED", "FILE")
		for _, run := range result.Runs {
			trials := fmt.Sprint(run.Trials)
			if run.Excluded != "" {
				trials = "excluded"
			}
			words.row(fmt.Sprint(run.Run), trials, fmt.Sprint(run.Repeats), known("%.0f%%", run.HitRate, 100), known("%.2f mm", run.Translation, 1), run.Name)
		}
		words.sentences("", []string{fmt.Sprintf("%d samples of %d voxels are in %s.", result.Samples, result.Voxels, result.File)})
	})
}
