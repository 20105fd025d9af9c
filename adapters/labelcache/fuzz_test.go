package labelcache

import (
	"bytes"
	"maps"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzRecords demands that no damage after a sound record costs that record, or invents a label.
func FuzzRecords(f *testing.F) {
	f.Add([]byte("label"), encode(ports.PackedLabels{{2}: []byte("other"), {3}: {}}))
	f.Fuzz(func(t *testing.T, label, rest []byte) {
		fuzzing.Frugal(t, 16)
		file, read, again := append(encode(ports.PackedLabels{{1}: label}), rest...), ports.PackedLabels{}, ports.PackedLabels{}
		decode(file, read)
		for key, label := range read {
			if !bytes.Contains(file, encode(ports.PackedLabels{key: label})) {
				t.Fatalf("the file has no record of %x", key)
			}
		}
		decode(encode(read), again)
		if _, kept := read[ports.LabelKey{1}]; !kept || !maps.EqualFunc(read, again, bytes.Equal) {
			t.Fatalf("%v reads back as %v", read, again)
		}
	})
}
