//go:build unix

package folderlock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func control(file *os.File, kind int16, s span) error {
	return unix.FcntlFlock(file.Fd(), setLock, &unix.Flock_t{Type: kind, Start: s.start, Len: s.length})
}

func lock(file *os.File, s span) error {
	err := control(file, unix.F_WRLCK, s)
	switch {
	case errors.Is(err, unix.EINTR):
		return lock(file, s)
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES):
		return ErrHeld
	}
	return err
}

func unlock(file *os.File, s span) error {
	return control(file, unix.F_UNLCK, s)
}
