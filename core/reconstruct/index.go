package reconstruct

import (
	"cmp"

	"github.com/percept-vision/percept/ports"
)

// IndexVersion is that of Index's JSON.
const IndexVersion = 1

// Index says how the pictures of a folder were made.
type Index struct {
	Version    int                  `json:"version"`
	Generator  string               `json:"generator"`
	Options    ports.Options        `json:"options"`
	Layers     []ports.FeatureLayer `json:"layers"`
	Rescaling  Rescaling            `json:"rescaling"`
	Deviations map[string]float64   `json:"deviations"`
	NoiseDraws int                  `json:"noise_draws"`
	Seed       uint64               `json:"seed"`
	Pictures   []Entry              `json:"pictures"`
	// Warnings concern all the pictures.
	Warnings []string `json:"warnings,omitempty"`
}

// Entry is one picture of an Index.
type Entry struct {
	Label string `json:"label"`
	// File is within the folder.
	File     string   `json:"file"`
	Warnings []string `json:"warnings,omitempty"`
}

// NewIndex describes a request's pictures, which were saved under the files' names.
func NewIndex(request Request, outcome Outcome, labels, files []string) Index {
	index := Index{
		Version: IndexVersion, Generator: request.Generator, Options: outcome.Options, Layers: outcome.Layers,
		Rescaling: cmp.Or(request.Rescaling, AsTheyAre), Deviations: outcome.Deviations, NoiseDraws: request.NoiseDraws, Seed: request.Seed,
	}
	for i, label := range labels {
		index.Pictures = append(index.Pictures, Entry{Label: label, File: files[i]})
	}
	for _, warning := range outcome.Warnings {
		warnings := &index.Warnings
		if warning.Sample >= 0 {
			warnings = &index.Pictures[warning.Sample].Warnings
		}
		*warnings = append(*warnings, warning.Text)
	}
	return index
}
