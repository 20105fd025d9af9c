package study

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"io"
	"math"

	"github.com/percept-vision/percept/ports"
)

// library opens the study's files. Subjects often share their features, which are opened once.
type library struct {
	files  ports.DecodingFiles
	stores map[string]*store
	opened []io.Closer
	seed   maphash.Seed
}

func newLibrary(files ports.DecodingFiles) *library {
	return &library{files: files, stores: map[string]*store{}, seed: maphash.MakeSeed()}
}

func (l *library) brain(ctx context.Context, location string) (ports.Brain, error) {
	brain, err := l.files.OpenBrain(ctx, location)
	if err == nil {
		l.opened = append(l.opened, brain)
	}
	return brain, err
}

func (l *library) features(ctx context.Context, location string) (*store, error) {
	if known, ok := l.stores[location]; ok {
		return known, nil
	}
	features, err := l.files.OpenFeatures(ctx, location)
	if err != nil {
		return nil, err
	}
	l.opened = append(l.opened, features)
	l.stores[location] = &store{Features: features, location: location, seed: l.seed, hashes: map[int]uint64{}}
	return l.stores[location], nil
}

func (l *library) close() {
	for _, file := range l.opened {
		_ = file.Close()
	}
}

// store is one layer's features.
type store struct {
	ports.Features
	location string
	seed     maphash.Seed
	hashes   map[int]uint64
}

// hash is the same for samples with equal values, in any store. Reading them also finds any NaN.
func (s *store) hash(ctx context.Context, sample int) (uint64, error) {
	if known, ok := s.hashes[sample]; ok {
		return known, nil
	}
	values := make([]float32, s.Layout().Units())
	if err := s.Read(ctx, []int{sample}, 0, len(values), values); err != nil {
		return 0, err
	}
	bits := make([]byte, 0, 4*len(values))
	for _, value := range values {
		// Adding 0 turns -0 into 0.
		bits = binary.LittleEndian.AppendUint32(bits, math.Float32bits(value+0))
	}
	s.hashes[sample] = maphash.Bytes(s.seed, bits)
	return s.hashes[sample], nil
}
