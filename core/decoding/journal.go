package decoding

import (
	"encoding/binary"
	"io"
	"strconv"

	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Block is what the fits of some consecutive units gave.
type Block struct {
	Decoders  []ports.LinearUnits
	Predicted [][]float32
}

// Journal keeps the blocks of one layer, so that a second try need not fit them again. A block is as
// large as what is made of it, so none is kept until the layer has lasted long enough for a save.
type Journal struct {
	// Parts may be nil.
	Parts  ports.Parts
	isLong bool
}

// Block loads the block that begins at a unit, or else fits it.
func (j *Journal) Block(first int, fit func() (Block, error)) (block Block, err error) {
	if j.Parts == nil {
		return fit()
	}
	key := strconv.Itoa(first)
	if found, err := j.Parts.Load(key, block.read); found || err != nil {
		j.isLong = true
		return block, err
	}
	if block, err = fit(); err != nil {
		return block, err
	}
	if j.isLong = j.isLong || j.Parts.Due(); j.isLong {
		err = j.Parts.Store(key, block.write)
	}
	return block, err
}

// lengths come before a block's numbers, which gob would take several times as long over.
type lengths struct {
	// Decoders has those of each one's voxels, weights and biases.
	Decoders  [][3]int
	Predicted []int
}

func (b *Block) write(out io.Writer) error {
	var head lengths
	var arrays []any
	for _, d := range b.Decoders {
		head.Decoders, arrays = append(head.Decoders, [3]int{len(d.Voxels), len(d.Weights), len(d.Biases)}), append(arrays, d.Voxels, d.Weights, d.Biases)
	}
	for _, values := range b.Predicted {
		head.Predicted, arrays = append(head.Predicted, len(values)), append(arrays, values)
	}
	err := resume.WriteHead(out, head)
	for i := 0; i < len(arrays) && err == nil; i++ {
		err = binary.Write(out, binary.LittleEndian, arrays[i])
	}
	return err
}

func (b *Block) read(in io.Reader) error {
	var head lengths
	err := resume.ReadHead(in, &head)
	for _, own := range head.Decoders {
		b.Decoders = append(b.Decoders, ports.LinearUnits{
			Voxels: readNumbers[int32](in, own[0], &err), Weights: readNumbers[float32](in, own[1], &err), Biases: readNumbers[float64](in, own[2], &err),
		})
	}
	for _, count := range head.Predicted {
		b.Predicted = append(b.Predicted, readNumbers[float32](in, count, &err))
	}
	return err
}

// readNumbers takes memory as the numbers arrive, and does nothing after an error.
func readNumbers[T int32 | float32 | float64](in io.Reader, count int, err *error) (numbers []T) {
	const together = 1 << 20
	for len(numbers) < count && *err == nil {
		have := len(numbers)
		numbers = append(numbers, make([]T, min(together, count-have))...)
		*err = resume.Unreadable(binary.Read(in, binary.LittleEndian, numbers[have:]))
	}
	return numbers
}
