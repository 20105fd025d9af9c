// Package scratch makes temporary files that do not outlive the program.
package scratch

import (
	"fmt"
	"os"
)

// File is a temporary file in $TMPDIR.
type File struct {
	*os.File
	named bool
}

// New makes an empty file.
func New() (*File, error) {
	file, err := os.CreateTemp("", "percept-*.scratch")
	if err != nil {
		return nil, advise(err)
	}
	// Without a name it goes even if the program is killed. Windows keeps the name until Close.
	return &File{file, os.Remove(file.Name()) != nil}, nil
}

// WriteAt says what to do if the disk is full.
func (f *File) WriteAt(data []byte, offset int64) (int, error) {
	n, err := f.File.WriteAt(data, offset)
	if err != nil {
		err = advise(err)
	}
	return n, err
}

// Close frees the file's space.
func (f *File) Close() error {
	err := f.File.Close()
	if f.named {
		return os.Remove(f.Name())
	}
	return err
}

func advise(err error) error {
	return fmt.Errorf("a scratch file cannot be written; set TMPDIR to a folder with room: %w", err)
}
