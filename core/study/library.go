package study

import (
	"context"
	"io"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/ports"
)

// library opens the study's files. Subjects often share their features, which are opened once.
type library struct {
	files  ports.DecodingFiles
	stores map[string]*store
	opened []io.Closer
}

func newLibrary(files ports.DecodingFiles) *library {
	return &library{files: files, stores: map[string]*store{}}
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
	l.stores[location] = &store{Features: features, location: location, hashes: map[int]string{}}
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
	hashes   map[int]string
}

// hash is the same for samples with equal values, in any store. Reading them also finds any NaN.
func (s *store) hash(ctx context.Context, sample int) (_ string, err error) {
	if s.hashes[sample] == "" {
		s.hashes[sample], err = decoding.FeatureChecksum(ctx, s, []int{sample})
	}
	return s.hashes[sample], err
}
