package cpu

import (
	"fmt"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
)

// memory is a block of numbers that starts on a cache line.
type memory struct {
	values []float32
	unmap  func()
	// source may be set for a tensor, which then may have no values.
	source *source
}

// reserve makes room for at least size elements. If it must grow, they are all zero.
func (m *memory) reserve(size int) (err error) {
	const smallest = 1 << 18 // below this, a mapping of its own is not worth a system call
	if size <= len(m.values) {
		return nil
	}
	m.release()
	if size < smallest {
		m.values = make([]float32, size, roundUp(size, kernels.Block))
	} else if m.values, m.unmap, err = mapMemory(size); err != nil {
		return fmt.Errorf("no memory for a block of %d MB: %w", size>>18, err)
	}
	return nil
}

func (m *memory) release() {
	if m.unmap != nil {
		m.unmap()
	}
	*m = memory{}
}
