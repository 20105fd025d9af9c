package experiment

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
)

// NameSeparator stands between a matrix's name and its run's, as in "table-6: vgg16".
const NameSeparator = ": "

// Job is one run of a config.
type Job struct {
	// Name tells the runs of a matrix apart, and is fit for a folder. A lone run has none.
	Name   string
	Config Config
	// Resources are what it asks of a cluster.
	Resources ports.Resources
}

// Blame says in which run of a matrix an error arose.
func (j Job) Blame(err error) error {
	if err == nil || j.Name == "" {
		return err
	}
	return fmt.Errorf("run %s: %w", j.Name, err)
}

// setting is the same for jobs that differ only in their seeds, or in the layers that their reports explain.
func (j Job) setting() string {
	config := j.Config
	config.Seed, config.Report.GradCAM = 0, nil
	return fmt.Sprintf("%+v", config)
}
