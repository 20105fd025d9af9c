package pipeline

import "slices"

// DataSets names those that the study learns from, which may have to be downloaded.
func (c Config) DataSets() []string {
	names := []string{c.NetworkTraining.Data}
	for _, label := range c.labels() {
		names = append(names, c.Generators[label].Training.Data)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == DeadLeaves || name == NetworkData })
}
