// Package compare sets runs side by side: it pools the seeds of each setting, and says what cannot
// be compared.
package compare

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
)

// Version and Kind mark the JSON form of a comparison.
const (
	Version = 1
	Kind    = "comparison"
)

// Stored is a finished run.
type Stored struct {
	Folder string
	Config experiment.Config
	// Run has no samples. ReadSamples gets them, since most runs' are never shown.
	Run         results.Run
	ReadSamples func() ([]results.Sample, error)
}

// Comparison is the scores of some settings. Accuracies run from 0 to 1.
type Comparison struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	// Warnings concern the comparison, or every one of its settings.
	Warnings []string  `json:"warnings"`
	Settings []Setting `json:"settings"`
	// Credits cites the sources of the scores that are not ours.
	Credits results.Credits `json:"credits,omitzero"`
}

// Setting is the runs that differ only in their seeds.
type Setting struct {
	Label   string         `json:"label"`
	Folders []string       `json:"folders"`
	Seeds   []uint64       `json:"seeds"`
	Model   results.Model  `json:"model"`
	Data    results.Data   `json:"data"`
	Paper   *results.Paper `json:"paper,omitempty"`
	// Pictures is the number in each grating condition.
	Pictures int     `json:"pictures"`
	Scores   []Score `json:"scores"`
	// Offset is where the lines of the scores as published fall.
	Offset   float64   `json:"offset,omitempty"`
	Controls *Controls `json:"controls,omitempty"`
	// Warnings are those that the comparison's own leave out.
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
	Runs     []Stored `json:"-"`
}

// New compares at least one run. The warnings are the caller's own, such as of runs that failed.
func New(runs []Stored, warnings []string) Comparison {
	c := Comparison{Version: Version, Kind: Kind, Warnings: append([]string{}, warnings...)}
	var groups [][]Stored
	bySetting := map[string]int{}
	for _, stored := range runs {
		key := stored.setting()
		if _, known := bySetting[key]; !known {
			bySetting[key], groups = len(groups), append(groups, nil)
		}
		group := &groups[bySetting[key]]
		if twin := slices.IndexFunc(*group, stored.repeats); twin >= 0 {
			shared := map[bool]string{true: "seed", false: "weights"}[stored.Config.Trains()]
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s is left out: it has the setting and the %s of %s.", stored.Folder, shared, (*group)[twin].Folder))
		} else {
			*group = append(*group, stored)
		}
	}
	for _, group := range groups {
		c.Settings = append(c.Settings, Pool(group))
		if battery := group[0].Run.Gratings; battery != nil && battery.Credits != nil && battery.Credits.People != "" {
			c.Credits.People = paper.PeopleCitation
		}
		if group[0].Run.Paper != nil {
			c.Credits.Paper = paper.Citation + "."
		}
	}
	c.label()
	c.warn()
	return c
}

// setting is the same for runs that differ only in their seeds.
func (s Stored) setting() string {
	config := s.Config
	config.Name, config.Seed, config.Device, config.AsPaths, config.Report = "", 0, "", nil, experiment.ReportConfig{}
	// The results have the options with their defaults.
	config.Backbone = experiment.Plugin{}
	if len(s.Run.Training.Recipe) > 0 {
		config.Weights = ""
	}
	return fmt.Sprintf("%+v %+v %+v %+v", config, s.Run.Model, s.Run.Data, s.Run.Training.Recipe)
}

// repeats takes one checkpoint to be one sample of training, with whatever seed it was scored.
func (s Stored) repeats(other Stored) bool {
	return s.Config.Weights == other.Config.Weights && (!s.Config.Trains() || s.Run.Seed == other.Run.Seed)
}

// Pool joins the runs of one setting.
func Pool(runs []Stored) Setting {
	first := runs[0].Run
	s := Setting{Label: first.Name, Model: first.Model, Data: first.Data, Paper: first.Paper, Scores: pooledScores(runs), Notes: append([]string{}, first.Notes...), Runs: runs}
	if first.Gratings != nil {
		s.Pictures, s.Offset, s.Controls = first.Gratings.Pictures, first.Gratings.Offset, pooledControls(runs)
	}
	var warnings [][]string
	for _, stored := range runs {
		s.Folders, s.Seeds, warnings = append(s.Folders, stored.Folder), append(s.Seeds, stored.Run.Seed), append(warnings, stored.Run.Warnings)
	}
	s.Warnings, warnings = takeShared(warnings)
	for i, own := range warnings {
		for _, warning := range own {
			s.Warnings = append(s.Warnings, fmt.Sprintf("Seed %d: %s", s.Seeds[i], warning))
		}
	}
	return s
}

// label moves the name of a matrix from its runs to the comparison, and tells equal names apart.
func (c *Comparison) label() {
	c.Name, _, _ = strings.Cut(c.Settings[0].Label, experiment.NameSeparator)
	prefix := c.Name + experiment.NameSeparator
	if slices.ContainsFunc(c.Settings, func(s Setting) bool { return s.Label != c.Name && !strings.HasPrefix(s.Label, prefix) }) {
		c.Name, prefix = "Comparison", ""
	}
	for i, s := range c.Settings {
		c.Settings[i].Label = strings.TrimPrefix(s.Label, prefix)
	}
	for _, place := range []func(string) string{filepath.Base, filepath.Clean} {
		uses := map[string]int{}
		for _, s := range c.Settings {
			uses[s.Label]++
		}
		for i, s := range c.Settings {
			if uses[s.Label] > 1 {
				c.Settings[i].Label = place(s.Folders[0])
			}
		}
	}
}
