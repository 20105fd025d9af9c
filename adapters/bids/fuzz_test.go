package bids

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzTables reads a text as events, as confounds and as a sidecar.
func FuzzTables(f *testing.F) {
	for _, text := range []string{
		"onset\tduration\ttrial_type\tstimulus_name\tresponse_time\n0\t8\t-1\tn/a\t0.0\n8\t8\t1\ta\t0\n16\t8\t1\ta\t0.4\n",
		"\ufeffA title\r\nOnset;Duration;stim_file;\r\n8,5;n/a;\"x\\a.png\";\r\n;;;\r\n0;1;rest\r\n",
		"X,framewise_displacement\n1e-3,n/a\n-2,0.5\n", `{"RepetitionTime": 2}`,
	} {
		f.Add(text, "")
	}
	f.Add("onset,duration,Kind\n1,2,a\n", "kind")
	f.Fuzz(func(t *testing.T, text, label string) {
		fuzzing.Frugal(t, 256)
		path := fuzzing.Save(t, t.TempDir(), "trial.tsv", text)
		if events, _, err := ReadEvents(path, Labelling{Label: label, Rest: []string{"rest"}}); !fuzzing.Refused(t, err, path) {
			for i, event := range events {
				if event.Onset*0 != 0 || !(event.Duration >= 0) || i > 0 && event.Onset < events[i-1].Onset {
					t.Fatalf("event %d of %+v", i, events)
				}
			}
		}
		if courses, err := ReadConfounds(path, []string{"trans_x", "framewise_displacement"}, 2); !fuzzing.Refused(t, err, path) {
			if all := slices.Concat(courses...); len(all) != 4 || slices.ContainsFunc(all, func(value float64) bool { return value*0 != 0 }) {
				t.Fatalf("the confounds are %v", courses)
			}
		}
		_, _, err := RepetitionTime([]string{path})
		fuzzing.Refused(t, err, path)
	})
}
