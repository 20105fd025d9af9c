package experiment

import "fmt"

// NameSeparator stands between a matrix's name and its run's, as in "table-6: vgg16".
const NameSeparator = ": "

// Job is one run of a config. It needs no other job, so jobs can run in any order or place.
type Job struct {
	// Name tells the runs of a matrix apart, and is fit for a folder. A lone run has none.
	Name   string
	Config Config
}

// Blame says in which run of a matrix an error arose.
func (j Job) Blame(err error) error {
	if err == nil || j.Name == "" {
		return err
	}
	return fmt.Errorf("run %s: %w", j.Name, err)
}

// setting is the same for jobs that differ only in their seeds.
func (j Job) setting() string {
	config := j.Config
	config.Seed = 0
	return fmt.Sprintf("%+v", config)
}
