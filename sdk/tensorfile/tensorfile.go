// Package tensorfile reads named tensors from safetensors files and from PyTorch's checkpoints.
// Both are read as data: nothing that a file names is ever run.
package tensorfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/percept-vision/percept/ports"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 16 << 30
	// maxIndexBytes bounds the part of a file that describes its tensors.
	maxIndexBytes = 64 << 20
	// Views and compression let a file describe more values than it has bytes, but not so many more.
	maxValuesPerByte, freeValues = 16, 1 << 20
)

var (
	errCutOff   = errors.New("the file is cut off or damaged")
	errInflated = errors.New("its tensors claim far more values than the file holds")
)

// Source is a file on disk, or one that a program embeds.
type Source interface {
	fs.File
	io.ReaderAt
}

// File is an open file of tensors, whose values are read on demand. It is safe for concurrent use.
type File struct {
	// Metadata is that of a safetensors file.
	Metadata map[string]string
	file     Source
	tensors  map[string]*view
}

// Read returns every tensor of a file as float32, less the "module." that DataParallel puts before
// their names.
func Read(path string) (map[string]ports.Array, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	arrays := make(map[string]ports.Array, len(f.tensors))
	for name := range f.tensors {
		if arrays[strings.TrimPrefix(name, "module.")], err = f.Tensor(name); err != nil {
			return nil, ports.BadInput("cannot read the weights %q: %w", path, err)
		}
	}
	return arrays, nil
}

// Open reads a file's names and shapes. It knows the format by content. Of a checkpoint that holds
// more than a model, it takes the model's tensors.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, ports.BadInput("cannot read the weights: %w", err)
	}
	return OpenSource(file, path)
}

// OpenSource is Open for a file that is open already, which it takes over. The path is for messages.
func OpenSource(file Source, path string) (*File, error) {
	f := &File{file: file}
	if err := f.index(); err != nil {
		f.Close()
		return nil, ports.BadInput("cannot read the weights %q: %w", path, err)
	}
	return f, nil
}

func (f *File) index() error {
	info, err := f.file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder: give the .safetensors or .pth file in it")
	case info.Size() > MaxBytes:
		return fmt.Errorf("it is larger than the limit of %d GiB", MaxBytes>>30)
	}
	whole := io.NewSectionReader(f.file, 0, info.Size())
	start, err := io.ReadAll(io.LimitReader(f.file, 512))
	switch {
	case err != nil:
	case len(start) < 9:
		err = errors.New("the file is empty or cut off")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		f.tensors, err = indexZip(whole)
	case start[8] == '{':
		f.tensors, f.Metadata, err = indexSafetensors(whole)
	case start[0] == opProtocol:
		f.tensors, err = indexLegacy(whole)
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		err = errors.New("it is a Git LFS pointer: fetch the file itself with `git lfs pull`")
	case bytes.Contains(start, []byte("ustar")):
		err = errors.New("it is a tar archive: unpack it or, if PyTorch 0.1 wrote it, load it in PyTorch and save it again")
	default:
		err = errors.New("it is not a safetensors file or a PyTorch checkpoint")
	}
	if err != nil {
		return err
	}
	return f.checkSizes(valueBudget(info.Size()))
}

func valueBudget(fileSize int64) int64 { return min(maxValuesPerByte*fileSize+freeValues, MaxBytes) }

func (f *File) checkSizes(budget int64) error {
	for name, tensor := range f.tensors {
		var err error
		if tensor.count, tensor.span, err = tensor.measure(); err != nil {
			return fmt.Errorf("the tensor %q %w", name, err)
		}
		if budget -= int64(max(tensor.count, tensor.span)); budget < 0 {
			return errInflated
		}
	}
	return nil
}

// Shapes gives the shape of every tensor.
func (f *File) Shapes() map[string][]int {
	shapes := make(map[string][]int, len(f.tensors))
	for name, tensor := range f.tensors {
		shapes[name] = tensor.shape
	}
	return shapes
}

// Tensor reads one of the tensors that Shapes names, as float32 in row-major order.
func (f *File) Tensor(name string) (array ports.Array, err error) {
	err = f.with(name, func(tensor *view) error {
		array = ports.Array{Shape: tensor.shape, Values: make([]float32, tensor.count)}
		return tensor.read(array.Values)
	})
	return array, err
}

// Read is Tensor into memory of the tensor's size.
func (f *File) Read(name string, into []float32) error {
	if tensor := f.tensors[name]; tensor != nil && tensor.count != len(into) {
		return fmt.Errorf("the tensor %q has %d values, not %d", name, tensor.count, len(into))
	}
	return f.with(name, func(tensor *view) error { return tensor.read(into) })
}

// Scan is Tensor in pieces, each of which lasts until the next.
func (f *File) Scan(name string, take func(piece []float32)) error {
	return f.with(name, func(tensor *view) error { return tensor.scan(take) })
}

func (f *File) with(name string, read func(*view) error) error {
	tensor := f.tensors[name]
	if tensor == nil {
		return fmt.Errorf("there is no tensor %q", name)
	}
	if err := read(tensor); err != nil {
		return ports.BadInput("the tensor %q: %w (%w)", name, errCutOff, err)
	}
	return nil
}

// Close releases the file.
func (f *File) Close() { _ = f.file.Close() }
