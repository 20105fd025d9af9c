package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"
)

func indexSafetensors(file *io.SectionReader) (map[string]*view, map[string]string, error) {
	var length uint64
	if err := binary.Read(file, little, &length); err != nil {
		return nil, nil, err
	}
	if length > uint64(file.Size()-8) {
		return nil, nil, errCutOff
	} else if length > maxIndexBytes {
		return nil, nil, errLongIndex
	}
	var header safetensors.Metadata
	if err := json.NewDecoder(io.LimitReader(file, int64(length))).Decode(&header); err != nil {
		return nil, nil, fmt.Errorf("%w, or has a type of number that is not read (%w)", errCutOff, err)
	}
	body, tensors := 8+int64(length), map[string]*view{}
	for name, info := range header.Tensors() {
		start, end := info.DataOffsets[0], info.DataOffsets[1]
		if start > end || end > uint64(file.Size()-body) {
			return nil, nil, errCutOff
		}
		size := int64(end - start)
		tensor := &view{storage: &storage{io.NewSectionReader(file, body+int64(start), size), size}, shape: make([]int, len(info.Shape))}
		tensor.element, _ = findElement(func(e element) bool { return e.safetensors == info.DType })
		for axis, length := range info.Shape {
			tensor.shape[axis] = int(length)
		}
		tensor.strides = rowMajor(tensor.shape)
		if count, _, err := tensor.measure(); err == nil && int64(count*tensor.element.size) != size {
			return nil, nil, errCutOff
		}
		tensors[name] = tensor
	}
	return tensors, header.Metadata(), nil
}
