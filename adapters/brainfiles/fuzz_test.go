package brainfiles

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// mostFuzzed bounds the values that a target asks for.
const mostFuzzed = 1 << 16

func exploreBrain(t *testing.T, location, folder string) {
	brain, err := Files{}.OpenBrain(t.Context(), location)
	if fuzzing.Refused(t, err, folder) {
		return
	}
	defer brain.Close()
	for _, key := range brain.Keys() {
		if labels, err := brain.Labels(key); !fuzzing.Refused(t, err, folder) && len(labels) != brain.Samples() {
			t.Fatalf("%s has %d labels for %d samples", key, len(labels), brain.Samples())
		}
	}
	for _, region := range []string{"", "*"} {
		columns, err := brain.Select(region)
		if fuzzing.Refused(t, err, folder) || len(columns) > mostFuzzed {
			continue
		}
		_, err = brain.(ports.Locator).Locate(columns)
		fuzzing.Refused(t, err, folder)
		values := make([]float64, len(columns))
		if !fuzzing.Refused(t, brain.Read(t.Context(), []int{brain.Samples() - 1}, columns, values), folder) && (!slices.IsSorted(columns) || firstNotFinite(values) >= 0) {
			t.Fatalf("the columns %v have the values %v", columns, values)
		}
	}
}

func exploreFeatures(t *testing.T, location, folder string) {
	features, err := Files{}.OpenFeatures(t.Context(), location)
	if fuzzing.Refused(t, err, folder) {
		return
	}
	defer features.Close()
	layout := features.Layout()
	if layout.Samples < 1 || layout.Units() < 1 || layout.Labels != nil && len(layout.Labels) != layout.Samples {
		t.Fatalf("the layout is %v", layout)
	}
	if layout.Samples*layout.Units() <= mostFuzzed {
		values := make([]float32, layout.Samples*layout.Units())
		if !fuzzing.Refused(t, features.Read(t.Context(), lists.Sequence(layout.Samples), 0, layout.Units(), values), folder) && firstNotFinite(values) >= 0 {
			t.Fatalf("the values are %v", values)
		}
	}
}

const matHeaderBytes = 128

// asMAT fills a shape with the values 0 and 1 by turns, plus some number.
func asMAT(name string, plus int, shape ...int) []byte {
	var file bytes.Buffer
	values := make([]float32, ports.FeatureLayout{Shape: shape}.Units())
	for i := range values {
		values[i] = float32(plus + i%2)
	}
	_ = arrayfile.WriteMAT(&file, name, ports.Array{Shape: shape, Values: values})
	return file.Bytes()
}

// sparseMAT is bdpy's sparse W, of the shape [2 3], as a struct in MAT v5.
func sparseMAT() []byte {
	const width = 24
	words := func(values ...uint32) []byte {
		data, _ := binary.Append(nil, binary.NativeEndian, values)
		return data
	}
	content := words(6, 8, 2, 0, 5, 8, 1, 1, 1<<16|1, 'W', 4<<16|5, width, 1, 5*width)
	for _, name := range []string{sparseMark, "background", "index", "shape", "value"} {
		content = append(append(content, name...), make([]byte, width-len(name))...)
	}
	for _, field := range [][]byte{asMAT("", 1, 1), asMAT("", 0, 1), asMAT("", 0, 2, 2), asMAT("", 2, 2), asMAT("", 5, 2)} {
		content = append(content, field[matHeaderBytes:]...)
	}
	return slices.Concat(asMAT("", 0, 1)[:matHeaderBytes], words(14, uint32(len(content))), content)
}

// FuzzBData opens BData or an array, with the rest of its location and a file of labels.
func FuzzBData(f *testing.F) {
	bdata := fuzzing.ExpandMAT(fuzzing.Files(f, "testdata/bdata-v5.mat")[0])
	f.Add(bdata, "", "")
	f.Add(bdata, ":VoxelData,runs=Run,positions=", "")
	f.Add(slices.Concat(asMAT("x", 0, 2, 3), asMAT("labels", 0, 2)[matHeaderBytes:], asMAT("V1", 0, 3)[matHeaderBytes:]), "", "")
	f.Add(asMAT("x", 0, 3, 2), ":x.T,labels=names.txt", "\ufeffa\r\n\r\n b\r\n")
	f.Fuzz(func(t *testing.T, file []byte, rest, labels string) {
		if strings.Contains(rest, "/") || len(file) >= matHeaderBytes && file[124]+file[125] != 1 {
			t.Skip("it leads out of the test's files, or is not MAT v5")
		}
		fuzzing.Frugal(t, 256)
		folder := t.TempDir()
		fuzzing.Save(t, folder, "names.txt", labels)
		location := fuzzing.Save(t, folder, "data.mat", file) + rest
		exploreBrain(t, location, folder)
		exploreFeatures(t, location, folder)
	})
}

// FuzzFolders opens one of bdpy's folders as a feature store with an index, and as a decoder.
func FuzzFolders(f *testing.F) {
	seeds := fuzzing.Files(f, "testdata/features/conv/50%.mat", "testdata/index.mat")
	f.Add(seeds[0], seeds[1], asMAT("W", 0, 3, 2), asMAT("b", 0, 2))
	f.Add(asMAT("feat", 0, 24), seeds[1], sparseMAT(), asMAT("b", 0, 3))
	f.Fuzz(func(t *testing.T, sample, index, weights, biases []byte) {
		fuzzing.Frugal(t, 256)
		folder := t.TempDir()
		for name, file := range map[string][]byte{"conv/a.mat": sample, "conv/b.mat": seeds[0], "index.mat": index, "W.mat": weights, "b.mat": biases} {
			fuzzing.Save(t, folder, name, file)
		}
		exploreFeatures(t, folder+"/conv", folder)
		exploreFeatures(t, folder+"/conv,index=index.mat", folder)
		decoder, err := OpenDecoder(t.Context(), folder)
		if fuzzing.Refused(t, err, folder) {
			return
		}
		count := 0
		for units, err := range decoder.Blocks {
			if fuzzing.Refused(t, err, folder) {
				return
			}
			count += units.Len()
		}
		if count != decoder.Units() {
			t.Fatalf("%d units of the shape %v", count, decoder.Shape)
		}
	})
}
