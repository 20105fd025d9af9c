package resume

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// WriteHead writes a value as JSON behind its length, so that more can follow it in a part.
func WriteHead(out io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = out.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...))
	}
	return err
}

// ReadHead reads what WriteHead wrote, and no further.
func ReadHead(in io.Reader, value any) error {
	var length int64
	if err := binary.Read(in, binary.LittleEndian, &length); err != nil {
		return Unreadable(err)
	}
	text, err := io.ReadAll(io.LimitReader(in, length))
	if err != nil {
		return err
	}
	return Unreadable(json.Unmarshal(text, value))
}

// Unreadable makes bad input of an error in a part that has passed its checksum, and so was written as it is.
func Unreadable(err error) error {
	if err == nil {
		return nil
	}
	return ports.BadInput("this program cannot read it (%w): finish the run with the program that began it, or remove the file", err)
}

// block is how many numbers are converted at a time.
const block = 1 << 16

// WriteArrays writes arrays with only one in memory at a time.
func WriteArrays(out io.Writer, names []string, get func(name string) (ports.Array, error)) error {
	if err := WriteHead(out, names); err != nil {
		return err
	}
	buffer := make([]byte, 4*block)
	for _, name := range names {
		array, err := get(name)
		if err != nil {
			return err
		}
		if err := WriteHead(out, array.Shape); err != nil {
			return err
		}
		for values := range slices.Chunk(array.Values, block) {
			for i, value := range values {
				binary.LittleEndian.PutUint32(buffer[4*i:], math.Float32bits(value))
			}
			if _, err := out.Write(buffer[:4*len(values)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadArrays hands over what one call of WriteArrays wrote. The arrays are the caller's to keep.
func ReadArrays(in io.Reader, set func(name string, array ports.Array) error) error {
	var names []string
	if err := ReadHead(in, &names); err != nil {
		return err
	}
	buffer := make([]byte, 4*block)
	for _, name := range names {
		array, err := readArray(in, buffer)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := set(name, array); err != nil {
			return err
		}
	}
	return nil
}

// readArray takes memory as the numbers arrive, whatever the shape claims.
func readArray(in io.Reader, buffer []byte) (array ports.Array, err error) {
	if err := ReadHead(in, &array.Shape); err != nil {
		return array, err
	}
	if shape := graph.Shape(array.Shape); len(shape) > 0 && !slices.Contains(shape, 0) && shape.Check() != nil {
		return array, Unreadable(shape.Check())
	}
	for left := graph.Shape(array.Shape).Size(); left > 0; left -= block {
		count, have := min(left, block), len(array.Values)
		if _, err := io.ReadFull(in, buffer[:4*count]); err != nil {
			return array, Unreadable(err)
		}
		if have+count > cap(array.Values) {
			array.Values = append(make([]float32, 0, have+min(left, 16*(have+block))), array.Values...)
		}
		for i := range count {
			array.Values = append(array.Values, math.Float32frombits(binary.LittleEndian.Uint32(buffer[4*i:])))
		}
	}
	return array, nil
}
