package wire

import (
	"fmt"
	"os"
	"sync/atomic"
)

// SharedMemory is a nameless file that a host and one child both map. Arrays cross in it, and it
// grows to the largest. The system frees it when both have ended, however they end.
// Only Linux has it: elsewhere it is nil, and arrays cross inside messages.
type SharedMemory struct {
	file   *os.File
	mapped []byte
	// taken is set by the server's first session.
	taken atomic.Bool
}

// The descriptors of a child's memories: that of its compute session, and that of a decoder's own arrays.
const (
	computeFile = 3 + iota
	arraysFile
)

// ChildFiles are the ExtraFiles with which to start the child.
func (m *SharedMemory) ChildFiles() []*os.File {
	if m == nil {
		return nil
	}
	return []*os.File{m.file}
}

// Close gives up this process's share. No call may be using it.
func (m *SharedMemory) Close() {
	if m != nil {
		m.unmap()
		_ = m.file.Close()
	}
}

// view returns the first bytes. Only the client may grow the file.
func (m *SharedMemory) view(length uint64, grow bool) ([]byte, error) {
	if length > uint64(len(m.mapped)) {
		if err := m.remap(int64(length), grow); err != nil {
			return nil, fmt.Errorf("sharing %d bytes of memory: %w", length, err)
		}
	}
	return m.mapped[:length], nil
}
