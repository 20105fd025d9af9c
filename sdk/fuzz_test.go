package sdk

import (
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzOptions demands that an option which is accepted is within its limits, and reads back as itself.
func FuzzOptions(f *testing.F) {
	type options struct {
		Width int     `option:"width" min:"1" max:"4096"`
		Rate  float64 `option:"rate" min:"0"`
		Flip  bool    `option:"flip"`
		Mode  string  `option:"mode"`
		File  Path    `option:"file"`
	}
	set := declare(options{Width: 1})
	for _, given := range [][2]string{{"width", "1e2"}, {"rate", " .5"}, {"flip", "Yes"}, {"mode", "a"}, {"file", "a/b"}} {
		f.Add(given[0], given[1])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		got, err := set.decode(ports.Options{name: text})
		if fuzzing.Refused(t, err, "option") {
			return
		}
		if again, err := set.decode(set.encode(got)); err != nil || again != got || got.Width < 1 || got.Width > 4096 || got.Rate*0 != 0 || got.Rate < 0 {
			t.Fatalf("%+v reads back as %+v: %v", got, again, err)
		}
	})
}
