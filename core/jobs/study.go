package jobs

import (
	"strings"

	"github.com/percept-vision/percept/ports"
)

// OfStudy has a job for each part of each stage, and a last that makes the report from them all.
func OfStudy(stages [][]string, config ports.FrozenConfig, resources ports.Resources) (all []ports.Job) {
	var before []string
	for _, parts := range stages {
		stage, _, _ := strings.Cut(parts[len(parts)-1], "/")
		for _, part := range parts {
			all = append(all, ports.Job{Name: part, Stage: stage, Needs: before, Part: part, Config: config, Resources: resources})
		}
		before = append(before, parts...)
	}
	return append(all, ports.Job{Name: Report, Stage: "report", Needs: before, Config: config, Resources: resources})
}
