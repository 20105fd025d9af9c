package cpu

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapMemory takes memory outside Go's heap, where it does not slow or swell the collector's pace,
// and asks for huge pages, which strided access needs.
func mapMemory(size int) (values []float32, unmap func(), err error) {
	bytes, err := unix.Mmap(-1, 0, 4*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, nil, err
	}
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE)
	return unsafe.Slice((*float32)(unsafe.Pointer(&bytes[0])), size), func() { _ = unix.Munmap(bytes) }, nil
}
