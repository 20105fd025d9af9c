package bids

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// Motion names the six parameters of head motion, translations first.
var Motion = []string{"trans_x", "trans_y", "trans_z", "rot_x", "rot_y", "rot_z"}

// formerNames are those of fMRIPrep before 1.2.
var formerNames = map[string]string{"trans_x": "x", "trans_y": "y", "trans_z": "z", "rot_x": "rotx", "rot_y": "roty", "rot_z": "rotz"}

// ReadConfounds gives the named time courses, each with a value for every volume.
func ReadConfounds(file string, names []string, volumes int) ([][]float64, error) {
	aliases := make([][]string, len(names))
	for i, name := range names {
		if aliases[i] = []string{name}; formerNames[name] != "" {
			aliases[i] = append(aliases[i], formerNames[name])
		}
	}
	t, err := readTable(file, slices.Concat(aliases...)...)
	if err != nil {
		return nil, err
	}
	if len(t.rows) != volumes {
		return nil, ports.BadInput("%q has %d rows, but its run has %d volumes", file, len(t.rows), volumes)
	}
	courses := make([][]float64, len(names))
	for i, name := range names {
		course, err := t.numbers(aliases[i]...)
		if err != nil {
			return nil, err
		}
		// A difference between volumes, such as framewise_displacement, has no first value.
		if math.IsNaN(course[0]) && volumes > 1 && !slices.Contains(Motion, name) {
			course[0] = course[1]
		}
		if at := slices.IndexFunc(course, math.IsNaN); at >= 0 {
			return nil, t.fault(t.rows[at].line, "%s has no value", name)
		}
		courses[i] = course
	}
	return courses, nil
}
