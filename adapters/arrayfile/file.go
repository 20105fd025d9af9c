// Package arrayfile reads the arrays in .npy, .npz, MAT (v5 and v7.3) and HDF5 files as one kind of
// tree, and writes .npy and MAT v5. Values are read only when asked for, and no code is ever run.
package arrayfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/percept-vision/percept/ports"
)

// File is an open file of arrays. It and its variables are safe for concurrent use.
type File struct {
	// Root is the array of an .npy file, and a record of the variables of any other.
	Root *Variable

	path string
	disk *os.File
	size int64

	mutex   sync.Mutex
	closers []io.Closer
}

// Open tells a file's format by its content.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, ports.BadInput("%w", err)
	}
	if !info.Mode().IsRegular() {
		return nil, ports.BadInput("%s is not a file", path)
	}
	disk, err := os.Open(path)
	if err != nil {
		return nil, ports.BadInput("%w", err)
	}
	file := &File{path: path, disk: disk, size: info.Size(), closers: []io.Closer{disk}}
	if file.Root, err = file.readRoot(); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func (f *File) readRoot() (*Variable, error) {
	// HDF5 may follow a user's block of 512 bytes, or of twice that, and so on.
	head := make([]byte, 4096+len(hdf5Magic))
	n, err := f.disk.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	has := func(offset int, magic string) bool { return bytes.HasPrefix(head[offset:], []byte(magic)) }
	switch {
	case has(0, npyMagic):
		return f.readNPY(f.path, f.whole())
	case has(0, "PK"):
		return f.readNPZ()
	case has(124, "\x00\x02IM"), has(124, "\x02\x00MI"):
		return f.readHDF5(true)
	case has(124, "\x00\x01IM"), has(124, "\x01\x00MI"):
		return f.readMAT5(has(126, "MI"))
	case has(0, hdf5Magic), has(512, hdf5Magic), has(1024, hdf5Magic), has(2048, hdf5Magic), has(4096, hdf5Magic):
		return f.readHDF5(false)
	case n < len(hdf5Magic), has(0, "MATLAB") && n < matHeaderBytes:
		return nil, cutOff(f.path)
	case has(0, "version https://git-lfs"):
		return nil, ports.BadInput("%s is a Git LFS pointer, not the data: run git lfs pull", f.path)
	}
	return nil, ports.BadInput("%s is not an .npy, .npz, HDF5 or MAT file (v5 to v7.3)", f.path)
}

// Close frees the file and any scratch copies of its arrays.
func (f *File) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var err error
	for _, closer := range f.closers {
		err = errors.Join(err, closer.Close())
	}
	f.closers = nil
	return err
}

func (f *File) closeLater(closer io.Closer) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.closers = append(f.closers, closer)
}

func cutOff(where string) error {
	return ports.BadInput("%s is cut off: copy or download the file again", where)
}

func damaged(where, how string) error {
	return ports.BadInput("%s is damaged: %s", where, how)
}
