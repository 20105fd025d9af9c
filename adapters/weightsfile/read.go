package weightsfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/percept-vision/percept/ports"
)

// Read loads weights that Write saved. Numbers among the options come back as float64.
func Read(path string) (ports.Weights, error) {
	file, err := os.Open(path)
	if err != nil {
		return ports.Weights{}, ports.BadInput("cannot read the weights: %w", err)
	}
	defer file.Close()
	var weights ports.Weights
	data, err := load(file)
	if err == nil {
		weights, err = decode(data)
	}
	if err != nil {
		return ports.Weights{}, ports.BadInput("cannot read the weights %q: %w", path, err)
	}
	return weights, nil
}

// load looks at the first bytes before it reads the rest, so a wrong file is refused at once.
func load(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder: give the .safetensors file in it")
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d GiB", MaxBytes>>30)
	}
	var start [9]byte // the header's length, and the brace that opens it
	if _, err := file.ReadAt(start[:], 0); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty or cut off")
	} else if err != nil {
		return nil, err
	}
	if start[8] != '{' {
		return nil, errors.New("it is not a safetensors file")
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

func decode(data []byte) (ports.Weights, error) {
	headerLength, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return ports.Weights{}, fmt.Errorf("the file is cut off or damaged (%w)", err)
	}
	weights, err := decodeMetadata(header.Metadata())
	if err != nil {
		return ports.Weights{}, err
	}
	body := data[8+headerLength:]
	weights.Tensors = map[string]ports.Array{}
	for name, info := range header.Tensors() {
		if info.DType != safetensors.F32 {
			return ports.Weights{}, fmt.Errorf("the tensor %q is %v, not F32", name, info.DType)
		}
		raw := body[info.DataOffsets[0]:info.DataOffsets[1]]
		values := make([]float32, len(raw)/4)
		if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
			return ports.Weights{}, err
		}
		if !(ports.Array{Values: values}).Finite() {
			return ports.Weights{}, fmt.Errorf("the tensor %q holds NaN or infinity, so the model's answers would mean nothing", name)
		}
		weights.Tensors[name] = ports.Array{Shape: convert[int](info.Shape), Values: values}
	}
	return weights, nil
}

func decodeMetadata(metadata map[string]string) (ports.Weights, error) {
	text, found := metadata[keyVersion]
	if !found {
		return ports.Weights{}, errors.New("it has no Percept metadata to name its backbone, input and classes: give a file that `percept run` wrote")
	}
	if version, err := strconv.Atoi(text); err != nil || version < 1 {
		return ports.Weights{}, fmt.Errorf("its format version is %q, which is no version", text)
	} else if version > Version {
		return ports.Weights{}, fmt.Errorf("its format version is %d, and this program reads up to %d: update Percept", version, Version)
	}
	weights := ports.Weights{Backbone: metadata[keyBackbone]}
	for _, field := range []struct {
		key   string
		value any
	}{{keyOptions, &weights.Options}, {keyInput, &weights.Input}, {keyClasses, &weights.Classes}} {
		if err := json.Unmarshal([]byte(metadata[field.key]), field.value); err != nil {
			return ports.Weights{}, fmt.Errorf("its metadata %s is missing or damaged (%w)", field.key, err)
		}
	}
	if weights.Backbone == "" || len(weights.Classes) == 0 {
		return ports.Weights{}, errors.New("its metadata names no backbone or no classes")
	}
	return weights, weights.Input.Check()
}
