package weightsfile

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
)

// firstVersion holds example(). It is never rewritten: every release must open it.
const firstVersion = "testdata/version1.safetensors"

func example() ports.Weights {
	return ports.Weights{
		Backbone: "example",
		Options:  ports.Options{"width": 16.0, "dropout": 0.2, "edges": true, "name": "a"},
		Input:    picture.Preparation{Size: 112, Channels: 1, Mean: []float64{0.1307}, Deviation: []float64{0.3081}},
		Classes:  []string{"T-shirt/top", "猫"},
		Tensors: map[string]ports.Array{
			"head.weight": {Shape: []int{2, 3}, Values: []float32{1, -2, 0.1, 1e-40, math.MaxFloat32, 0}},
			"head.bias":   {Shape: []int{2}, Values: []float32{0.5, -0.25}},
		},
	}
}

func read(path string) (ports.Weights, error) {
	file, err := tensorfile.Open(path)
	if err != nil {
		return ports.Weights{}, err
	}
	defer file.Close()
	weights, err := decodeMetadata(file.Metadata)
	if err == nil {
		weights.Tensors, err = tensorfile.Read(path)
	}
	return weights, err
}

func TestWeightsReadBackAndRepeat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.safetensors")
	var first []byte
	for range 10 {
		if err := Write(path, example()); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		if first != nil && !bytes.Equal(data, first) {
			t.Fatal("equal weights gave different bytes")
		}
		first = data
	}
	for _, path := range []string{path, firstVersion} {
		if got, err := read(path); err != nil || !reflect.DeepEqual(got, example()) {
			t.Errorf("%s: read %+v, %v", path, got, err)
		}
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path, broken := filepath.Join(t.TempDir(), "w.safetensors"), example()
	broken.Tensors["short"] = ports.Array{Shape: []int{3}, Values: []float32{1}}
	if Write(path, example()) != nil || Write(path, broken) == nil {
		t.Fatal("only the second write should fail")
	}
	if got, err := read(path); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	data, _ := os.ReadFile(firstVersion)
	good, path := string(data), filepath.Join(t.TempDir(), "bad.safetensors")
	expect := func(cause, content string) {
		t.Helper()
		_ = os.WriteFile(path, []byte(content), 0o666)
		if _, _, err := Load(t.Context(), nil, nil, Request{Weights: path}); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "bad.safetensors") {
			t.Errorf("got %v, want bad input with %q", err, cause)
		}
	}
	for length := range len(good) {
		expect("cut off", good[:length])
	}
	change := func(from, to string) string { return strings.ReplaceAll(good, from, to) }
	expect("update Percept", change(`version":"1"`, `version":"2"`))
	expect("no version", change(`version":"1"`, `version":"x"`))
	expect("no Percept metadata", change("percept.", "another."))
	expect("percept.classes is missing", change("percept.classes", "percept.clashes"))
	expect("2 channels", change(`channels\":1`, `channels\":2`))
	expect("cut off or damaged", "\xff\xff\xff\xff\xff\xff\xff\xff{}")
}
