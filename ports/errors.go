package ports

import (
	"errors"
	"fmt"
	"syscall"
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// BadInput formats an error that the user can put right by changing a file, an option or a flag.
func BadInput(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

// IsBadInput reports whether err comes from BadInput. A full disk never is, whichever write met it.
func IsBadInput(err error) bool {
	return errors.As(err, new(inputError)) && !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, syscall.EDQUOT)
}
