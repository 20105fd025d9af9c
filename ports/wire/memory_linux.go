package wire

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const memoryName = "percept-arrays"

// NewSharedMemory makes the memory that a host will share with one child.
func NewSharedMemory() (*SharedMemory, error) {
	descriptor, err := unix.MemfdCreate(memoryName, unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	m := &SharedMemory{file: os.NewFile(uintptr(descriptor), memoryName)}
	// If one process could shrink the file, the other would crash on its next access.
	if _, err := unix.FcntlInt(uintptr(descriptor), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		m.Close()
		return nil, os.NewSyscallError("fcntl", err)
	}
	return m, nil
}

// inheritedMemory is the child's side. It is nil if the host shares none.
func inheritedMemory(descriptor int) *SharedMemory {
	if seals, err := unix.FcntlInt(uintptr(descriptor), unix.F_GET_SEALS, 0); err != nil || seals&unix.F_SEAL_SHRINK == 0 {
		return nil
	}
	unix.CloseOnExec(descriptor)
	return &SharedMemory{file: os.NewFile(uintptr(descriptor), memoryName)}
}

func (m *SharedMemory) remap(length int64, grow bool) error {
	info, err := m.file.Stat()
	switch {
	case err != nil:
		return err
	case length > info.Size() && !grow:
		return errors.New("there are fewer")
	case length > info.Size():
		if err := m.file.Truncate(length); err != nil {
			return err
		}
	}
	m.unmap()
	m.mapped, err = unix.Mmap(int(m.file.Fd()), 0, int(length), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return err
}

func (m *SharedMemory) unmap() {
	if m.mapped != nil {
		_ = unix.Munmap(m.mapped)
		m.mapped = nil
	}
}
