// Package scans opens NIfTI runs with their masks, events and confounds, as a YAML file describes them.
package scans

import (
	"fmt"

	"github.com/percept-vision/percept/core/preprocess"
	"github.com/percept-vision/percept/ports"
)

// Scans are runs that are ready to be computed. Every file but for the runs' voxels has been checked.
type Scans struct {
	preprocess.Plan
	Area
}

// Open reads a description. Sets, each "key=value", override its keys.
func Open(path string, sets []string) (*Scans, error) {
	d, err := readDescription(path, sets)
	if err != nil {
		return nil, ports.BadInput("%s: %w", path, err)
	}
	s, err := d.open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (d *description) open() (*Scans, error) {
	files, warnings, err := d.files()
	if err != nil {
		return nil, err
	}
	s := &Scans{}
	if s.Area, err = d.area(); err != nil {
		return nil, err
	}
	runs := make([]preprocess.Run, len(files))
	for i := range runs {
		if runs[i], err = d.run(files[i], s.Area); err != nil {
			return nil, err
		}
	}
	if s.Plan, err = preprocess.NewPlan(runs, d.Settings); err != nil {
		return nil, err
	}
	s.Warnings = append(warnings, s.Warnings...)
	return s, nil
}
