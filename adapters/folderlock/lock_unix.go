//go:build unix

package folderlock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func control(file *os.File, command int, kind int16, s span) (unix.Flock_t, error) {
	request := unix.Flock_t{Type: kind, Start: s.start, Len: s.length}
	err := unix.FcntlFlock(file.Fd(), command, &request)
	return request, err
}

func lock(file *os.File, s span) error {
	_, err := control(file, setLock, unix.F_WRLCK, s)
	switch {
	case errors.Is(err, unix.EINTR):
		return lock(file, s)
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES):
		return ErrHeld
	}
	return err
}

func unlock(file *os.File, s span) error {
	_, err := control(file, setLock, unix.F_UNLCK, s)
	return err
}

func held(file *os.File, s span) bool {
	found, err := control(file, getLock, unix.F_WRLCK, s)
	return err == nil && found.Type != unix.F_UNLCK
}
