package tensorfile

import (
	"maps"
	"path"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/tests/fuzzing"
)

func readAll(t *testing.T, data []byte) {
	fuzzing.Frugal(t, 2*maxIndexBytes>>20+32)
	source, _ := fstest.MapFS{"file": {Data: data}}.Open("file")
	file, err := OpenSource(source.(Source), "trial.pth")
	if fuzzing.Refused(t, err, "trial.pth") {
		return
	}
	defer file.Close()
	for name, shape := range file.Shapes() {
		if tensor, err := file.Tensor(name); !fuzzing.Refused(t, err, strconv.Quote(name)) && len(tensor.Values) != graph.Shape(shape).Size() {
			t.Fatalf("%q has the shape %v and %d values", name, shape, len(tensor.Values))
		}
	}
}

// FuzzCheckpoint changes whole files: archives, and PyTorch's earlier format.
func FuzzCheckpoint(f *testing.F) {
	for _, file := range fuzzing.Files(f, "testdata/good/*", "testdata/bad/*") {
		f.Add(file)
	}
	f.Add(fuzzing.Zip(fuzzing.Unzip(fuzzing.Files(f, "testdata/good/plain.pth")[0]), true))
	f.Fuzz(readAll)
}

// FuzzPickle changes the pickle within a sound archive.
func FuzzPickle(f *testing.F) {
	var archives []map[string][]byte
	for _, file := range fuzzing.Files(f, "testdata/good/*", "testdata/bad/*") {
		storages := map[string][]byte{}
		for name, content := range fuzzing.Unzip(file) {
			if path.Base(name) == "data.pkl" {
				f.Add(content, uint8(len(archives)))
			} else if path.Base(path.Dir(name)) == "data" {
				storages["a/data/"+path.Base(name)] = content
			}
		}
		archives = append(archives, storages)
	}
	f.Fuzz(func(t *testing.T, pickle []byte, archive uint8) {
		files := maps.Clone(archives[int(archive)%len(archives)])
		files["a/data.pkl"] = pickle
		readAll(t, fuzzing.Zip(files, false))
	})
}

func FuzzSafetensors(f *testing.F) {
	f.Add(`{"__metadata__":{"a":"b"},"w":{"dtype":"F16","shape":[2,3],"data_offsets":[0,12]},"n":{"dtype":"I64","shape":[],"data_offsets":[12,20]}}`, uint16(20))
	for _, kind := range []string{"BOOL", "U8", "I16", "BF16", "F32", "F64", "F8_E4M3"} {
		f.Add(`{"w":{"dtype":"`+kind+`","shape":[0,1],"data_offsets":[0,0]},"v":{"dtype":"`+kind+`","shape":[2],"data_offsets":[0,4]}}`, uint16(4))
	}
	f.Fuzz(func(t *testing.T, header string, size uint16) {
		readAll(t, append(append(little.AppendUint64(nil, uint64(len(header))), header...), make([]byte, size)...))
	})
}
