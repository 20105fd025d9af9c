package stimuli

import (
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzConditionName demands that a condition's name reads back as itself.
func FuzzConditionName(f *testing.F) {
	for _, name := range []string{"AG_i8_hor", "ag_i7.5_a30_w2_s0.25_c0.5_dark_r112_j2_g-4_del20", "ag_i10_ur_p70_i12"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		grating, err := ParseName(name)
		if fuzzing.Refused(t, err, "") {
			return
		}
		if again, err := ParseName(grating.Name()); err != nil || again.Name() != grating.Name() {
			t.Fatalf("%s reads back as %s: %v", grating.Name(), again.Name(), err)
		}
	})
}
