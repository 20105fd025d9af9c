package tensorfile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

// indexZip reads the format of PyTorch 1.6 and later: one folder, with a pickle and a record for each storage.
func indexZip(file *io.SectionReader) (map[string]*view, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errCutOff, err)
	}
	records := map[string]*zip.File{}
	for _, record := range archive.File {
		_, name, _ := strings.Cut(record.Name, "/")
		records[name] = record
	}
	switch {
	case records["constants.pkl"] != nil:
		return nil, errors.New("it is a TorchScript program, which is never run: in PyTorch, save torch.jit.load(FILE).state_dict()")
	case records["archive_format"] != nil:
		return nil, errors.New("it is a program from torch.export, which is never run: in PyTorch, save torch.export.load(FILE).state_dict")
	case records["data.pkl"] == nil:
		return nil, errors.New("it is a zip archive but not a PyTorch checkpoint: unpack it")
	}
	if record := records["byteorder"]; record != nil && record.UncompressedSize64 == uint64(len("big")) {
		return nil, errors.New("a big-endian machine wrote it: load it in PyTorch and save it again")
	}
	pickle, err := records["data.pkl"].Open()
	if err != nil {
		return nil, err
	}
	defer pickle.Close()
	root, err := (&unpickler{source: bufio.NewReader(pickle)}).load()
	if err != nil {
		return nil, err
	}
	storages, inflated := map[string]*storage{}, uint64(0)
	for name, record := range records {
		key, isStorage := strings.CutPrefix(name, "data/")
		if !isStorage {
			continue
		}
		if inflated += min(record.UncompressedSize64, MaxBytes); inflated > uint64(valueBudget(file.Size())) {
			return nil, errInflated
		}
		if storages[key], err = zipStorage(file, record); err != nil {
			return nil, fmt.Errorf("%w (%w)", errCutOff, err)
		}
	}
	return stateDict(root, storages)
}

// zipStorage reads a record in place, unless an archiver has compressed what PyTorch wrote.
func zipStorage(file io.ReaderAt, record *zip.File) (*storage, error) {
	size := int64(record.UncompressedSize64)
	if record.Method == zip.Store {
		start, err := record.DataOffset()
		return &storage{io.NewSectionReader(file, start, size), size}, err
	}
	return &storage{deferred(sync.OnceValues(func() ([]byte, error) {
		reader, err := record.Open()
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		return io.ReadAll(reader)
	})), size}, nil
}

type deferred func() ([]byte, error)

func (d deferred) ReadAt(part []byte, at int64) (int, error) {
	whole, err := d()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(whole).ReadAt(part, at)
}

// indexLegacy reads the earlier format. Five pickles give a magic number, a version, the machine, the
// checkpoint and the order of the storages. Each storage follows, after its number of elements.
func indexLegacy(file *io.SectionReader) (map[string]*view, error) {
	source := bufio.NewReader(file)
	const magic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
	if start, _ := source.Peek(32); !bytes.Contains(start, []byte(magic)) {
		return nil, errors.New("it is a pickle that torch.save did not write, or it is cut off")
	}
	u := &unpickler{source: source}
	var pickles [5]any
	for i := range pickles {
		var err error
		if pickles[i], err = u.load(); err != nil {
			return nil, err
		}
	}
	sizes := map[string]int{}
	for _, persistent := range u.persistent {
		if reference, ok := asReference(persistent); ok {
			sizes[reference.key] = reference.elementSize()
		}
	}
	storages, at := map[string]*storage{}, u.read
	for _, item := range asObject(pickles[4]).items {
		key, _ := item.(string)
		var count uint64
		if err := binary.Read(io.NewSectionReader(file, at, 8), little, &count); err != nil || count > MaxBytes || sizes[key] == 0 {
			return nil, errCutOff
		}
		size := int64(count) * int64(sizes[key])
		storages[key] = &storage{io.NewSectionReader(file, at+8, size), size}
		if at += 8 + size; at > file.Size() {
			return nil, errCutOff
		}
	}
	return stateDict(pickles[3], storages)
}
