package labelcache

import (
	"bytes"
	"io"
	"os"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports"
)

type recordFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

type place struct {
	span
	// file is an index into the store's files.
	file int
}

// store is a ports.LabelStore that holds only an index in memory, for as long as it can write.
type store struct {
	logger *zap.Logger
	files  []recordFile
	places map[ports.LabelKey]place

	// create makes the file for new labels, which is the last of files once end is above 0.
	create func() (recordFile, error)
	end    int64
	// unwritten is nil until writing has failed.
	unwritten ports.PackedLabels
}

func newStore(logger *zap.Logger, create func() (recordFile, error)) *store {
	return &store{logger: logger, places: map[ports.LabelKey]place{}, create: create}
}

// take keeps an earlier run's file open if it has any labels that others lack.
func (s *store) take(file *os.File) {
	known := len(s.places)
	scan(file, func(key ports.LabelKey, at span) {
		if _, found := s.places[key]; !found {
			s.places[key] = place{at, len(s.files)}
		}
	})
	if len(s.places) > known {
		s.files = append(s.files, file)
	} else {
		file.Close()
	}
}

func (s *store) Label(key ports.LabelKey) []byte {
	if at, found := s.places[key]; found && s.unwritten[key] == nil {
		return at.read(s.files[at.file])
	}
	return s.unwritten[key]
}

func (s *store) Add(labels ports.PackedLabels) {
	if s.unwritten == nil {
		err := s.write(encode(labels))
		if err == nil {
			return
		}
		s.logger.Warn("edge labels are held in memory, and will not be kept for later runs", zap.Error(err))
		s.unwritten = ports.PackedLabels{}
	}
	s.unwritten.Add(labels)
}

func (s *store) write(records []byte) error {
	if s.end == 0 {
		file, err := s.create()
		if err != nil {
			return err
		}
		s.files = append(s.files, file)
	}
	own := len(s.files) - 1
	if _, err := s.files[own].WriteAt(records, s.end); err != nil {
		return err
	}
	scan(bytes.NewReader(records), func(key ports.LabelKey, at span) {
		at.offset += s.end
		s.places[key] = place{at, own}
	})
	s.end += int64(len(records))
	return nil
}

func (s *store) Close() {
	for _, file := range s.files {
		file.Close()
	}
}
