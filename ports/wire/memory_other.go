//go:build !linux

package wire

import "errors"

// NewSharedMemory returns nil on this system.
func NewSharedMemory() (*SharedMemory, error) { return nil, nil }

func inheritedMemory(int) *SharedMemory { return nil }

func (*SharedMemory) remap(int64, bool) error { return errors.ErrUnsupported }

func (*SharedMemory) unmap() {}
