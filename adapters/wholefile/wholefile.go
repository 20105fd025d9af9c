// Package wholefile writes files that are too large to hold in memory, whole or not at all.
// Unlike renameio's streams, it builds for Windows too.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
)

// Write replaces the file at path with what fill writes, unless that fails.
func Write(path string, fill func(io.Writer) error) error {
	pending := path + "." + rand.Text()[:8] + ".incomplete"
	file, err := os.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(pending)
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(pending, path)
}
