// Package folderlock keeps two processes from working in one folder, or on one piece of its work.
//
// Locks are on ranges of one empty file. The system releases them when their process ends, however it
// ends. Unlike flock's, they hold between the nodes of GPFS as well as those of NFS and Lustre.
package folderlock

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// File is the lock's, in the folder.
const File = ".percept-lock"

// ErrHeld means that another process has the folder, or one of the pieces.
var ErrHeld = errors.New("another process is working in it")

// span is a range of the file's bytes.
type span struct{ start, length int64 }

// turn lies outside whole, and each piece is one byte of whole.
var turn, whole = span{0, 1}, span{1, 1 << 62}

func spans(pieces []string) (all []span) {
	for _, name := range pieces {
		sum := sha256.Sum256([]byte(name))
		all = append(all, span{whole.start + int64(binary.LittleEndian.Uint64(sum[:])>>2), 1})
	}
	if all == nil {
		return []span{whole}
	}
	return all
}

// Lock is held until it is released.
type Lock struct {
	// Unsupported is why nothing is locked, on a file system that has no locks.
	Unsupported error

	file    *os.File
	isWhole bool
}

// Take locks some pieces of a folder's work, or with none the whole folder. It does not wait.
func Take(folder string, pieces ...string) (*Lock, error) {
	spans := spans(pieces)
	for {
		file, err := os.OpenFile(filepath.Join(folder, File), os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(spans) && err == nil; i++ {
			err = lock(file, spans[i])
		}
		if errors.Is(err, ErrHeld) {
			return nil, errors.Join(err, file.Close())
		}
		// The last holder may have removed the file since it was opened.
		if err != nil || !isRemoved(file) {
			return &Lock{Unsupported: err, file: file, isWhole: spans[0] == whole}, nil //nolint:nilerr // the caller says so, and goes on
		}
		_ = file.Close()
	}
}

func isRemoved(file *os.File) bool {
	opened, err := file.Stat()
	if err != nil {
		return true
	}
	named, err := os.Stat(file.Name())
	return err != nil || !os.SameFile(opened, named)
}

// InTurn does brief work, such as rewriting a small file, while no other holder of a piece does.
func (l *Lock) InTurn(work func() error) error {
	if l.isWhole || l.Unsupported != nil {
		return work()
	}
	err := lock(l.file, turn)
	for ; errors.Is(err, ErrHeld); err = lock(l.file, turn) {
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("cannot lock %q: %w", l.file.Name(), err)
	}
	return errors.Join(work(), unlock(l.file, turn))
}

// Release also removes the file, if the lock was on the whole folder.
func (l *Lock) Release() {
	// Windows removes no open file, and so none that another process has locked.
	if l.isWhole && os.Remove(l.file.Name()) != nil {
		defer os.Remove(l.file.Name())
	}
	_ = l.file.Close()
}
