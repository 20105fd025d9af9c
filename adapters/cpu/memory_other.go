//go:build !linux

package cpu

func mapMemory(size int) (values []float32, unmap func(), err error) {
	return make([]float32, size), nil, nil
}
