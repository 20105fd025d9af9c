package partfiles

import (
	"bytes"
	"encoding/gob"
	"io"
	"os"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzPart stores any content under a sound checksum, reads it as arrays and as a value, and then damages the file.
func FuzzPart(f *testing.F) {
	var arrays, value bytes.Buffer
	_ = resume.WriteArrays(&arrays, []string{"a", "b"}, func(string) (ports.Array, error) {
		return ports.Array{Shape: []int{1, 2}, Values: []float32{1, 2}}, nil
	})
	_ = gob.NewEncoder(&value).Encode(results.Sheet{Pictures: []results.Shown{{Name: "a"}}, Responses: []results.Response{{Rank: 1}}})
	f.Add(arrays.Bytes(), uint16(3))
	f.Add(value.Bytes(), uint16(300))
	f.Fuzz(func(t *testing.T, content []byte, bit uint16) {
		fuzzing.Frugal(t, 64)
		parts := New(t.TempDir(), 0)
		path := parts.place("key") + extension
		if err := parts.Store("key", func(out io.Writer) error { _, err := out.Write(content); return err }); err != nil {
			t.Fatal(err)
		}
		_, err := parts.Load("key", func(in io.Reader) error {
			return resume.ReadArrays(in, func(_ string, array ports.Array) error {
				if len(array.Values) != graph.Shape(array.Shape).Size() {
					t.Fatalf("the shape %v has %d values", array.Shape, len(array.Values))
				}
				return nil
			})
		})
		fuzzing.Refused(t, err, path)
		_, err = resume.Load(parts, "key", new(results.Sheet))
		fuzzing.Refused(t, err, path)

		file, _ := os.ReadFile(path)
		file[int(bit/8)%len(file)] ^= 1 << (bit % 8)
		for _, damaged := range [][]byte{file, file[:int(bit)%len(file)]} {
			_ = os.WriteFile(path, damaged, 0o666)
			if _, err := parts.Load("key", func(io.Reader) error { return nil }); !fuzzing.Refused(t, err, path) {
				t.Fatal("a damaged part was accepted")
			}
		}
	})
}
