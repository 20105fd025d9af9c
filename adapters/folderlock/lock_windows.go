package folderlock

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func (s span) offset() *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(s.start), OffsetHigh: uint32(s.start >> 32)}
}

func lock(file *os.File, s span) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, uint32(s.length), uint32(s.length>>32), s.offset())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrHeld
	}
	return err
}

func unlock(file *os.File, s span) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, uint32(s.length), uint32(s.length>>32), s.offset())
}
