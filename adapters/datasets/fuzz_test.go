package datasets

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

func checkLabels(t *testing.T, data ports.Dataset) {
	if data.Len() == 0 {
		t.Fatal("an empty set was accepted")
	}
	for i := range data.Len() {
		if label := data.Label(i); label < 0 || label >= len(data.Classes()) || data.Name(i) == "" {
			t.Fatalf("%q has the label %d of %d", data.Name(i), label, len(data.Classes()))
		}
	}
}

func FuzzIDX(f *testing.F) {
	pictures, numbers := []byte(idx("abcdefghijkl", 2, 2, 3)), []byte(idx("\x00\x03", 2))
	f.Add(pictures, numbers, false)
	f.Add(pictures, numbers, true)
	f.Add(fuzzing.Gzip(pictures), fuzzing.Gzip(numbers), false)
	f.Fuzz(func(t *testing.T, pictures, numbers []byte, gzip bool) {
		fuzzing.Frugal(t, 2*trustedIDXBytes>>20+16)
		if gzip {
			pictures, numbers = fuzzing.Gzip(pictures), fuzzing.Gzip(numbers)
		}
		folder := t.TempDir()
		fuzzing.Save(t, folder, publishedName(test, images), pictures)
		fuzzing.Save(t, folder, publishedName(test, labels), numbers)
		source, err := openTest(t.Context(), query{Folder: folder}, nil)
		if fuzzing.Refused(t, err, "-ubyte.gz") {
			return
		}
		checkLabels(t, source.Test)
		if p, err := source.Test.Picture(source.Test.Len() - 1); err != nil || len(p.Pixels) == 0 || len(p.Pixels) != p.Width*p.Height {
			t.Fatalf("%d × %d with %d values: %v", p.Width, p.Height, len(p.Pixels), err)
		}
	})
}

// FuzzLists reads a text as a list of pictures, of gratings with their manifest, and of classes.
func FuzzLists(f *testing.F) {
	for _, text := range []string{
		"ag_i4_hor/a.png 0\nag_i4_hor/b c.JPG\t1.0\n", "\ufeffA title\r\npath;label\r\n\"x\\a.tif\";\"cat\"\r\n# note\r\n\r\nb.bmp;big dog;;\r\n",
		"\xff\xfea\x00.\x00p\x00n\x00g\x00,\x007\x00", "/data/ag_i7.5_a30_w2_s0.25_c0.5_dark_r112_j2_g-4_del20/a.jpeg|1e+00\n", "a (2)\na\na",
	} {
		f.Add(text, `{"version": 1, "data": "MNIST", "classes": ["a", "b"], "offset": 0.5, "conditions": ["ag_i4_hor"]}`)
	}
	f.Fuzz(func(t *testing.T, text, manifest string) {
		fuzzing.Frugal(t, 64)
		folder := t.TempDir()
		path := fuzzing.Save(t, folder, "test.lst", text)
		fuzzing.Save(t, folder, manifestFile, manifest)
		if names, err := ClassNames(path); !fuzzing.Refused(t, err, path) {
			if slices.Contains(names, "") || len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names) {
				t.Fatalf("the classes are %q", names)
			}
		}
		s, _, err := readList(path)
		if fuzzing.Refused(t, err, path) {
			return
		}
		checkLabels(t, s)
		if layout, err := listedLayout(path); !fuzzing.Refused(t, err, folder) && !fuzzing.Refused(t, layout.pictures.matchModel([]string{"b", "a", "0", "1"}), path) {
			checkLabels(t, layout.pictures)
		}
	})
}
