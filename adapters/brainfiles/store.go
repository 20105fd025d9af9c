package brainfiles

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/scratch"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

const (
	storeVariable = "feat"
	indexOption   = "index"
	// mostUnpacking bounds the samples that are in memory at once.
	mostUnpacking = 16
)

// store is bdpy's folder with a MAT file for each stimulus. A file's units lie in another order and
// are compressed as a whole, so it is unpacked once, when first asked for, into a row of a scratch file.
type store struct {
	layout   ports.FeatureLayout
	paths    []string
	variable string
	// fileShape is the first file's, which all must have.
	fileShape []int
	// index is the units to keep, or nil for all.
	index []int

	rows   *scratch.File
	unpack []func() error
}

func openStore(at Location) (ports.Features, error) {
	if err := at.Allow(indexOption); err != nil {
		return nil, err
	}
	if at.Transposed {
		return nil, ports.BadInput("%s is a folder, which cannot be transposed", at.Path)
	}
	s := &store{variable: cmp.Or(at.Variable, storeVariable)}
	if err := s.list(at.Path); err != nil {
		return nil, err
	}
	if err := s.withSample(0, s.takeShape); err != nil {
		return nil, err
	}
	if name, given := at.Options[indexOption]; given {
		if err := s.readIndex(at, name); err != nil {
			return nil, err
		}
	}
	for sample := range s.paths {
		s.unpack = append(s.unpack, sync.OnceValue(func() error {
			return s.withSample(sample, func(v *arrayfile.Variable) error { return s.keep(sample, v) })
		}))
	}
	var err error
	s.rows, err = scratch.New()
	return s, err
}

func (s *store) list(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return ports.BadInput("%w", err)
	}
	var names, folders []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case strings.EqualFold(filepath.Ext(name), storeExtension):
			names = append(names, name)
		case !entry.Type().IsRegular():
			folders = append(folders, name)
		}
	}
	switch {
	case len(names) == 0 && slices.Contains(folders, "decoded_features"):
		return s.list(filepath.Join(folder, "decoded_features"))
	case len(names) == 0 && len(folders) > 0:
		return ports.BadInput("%s has no .mat files: name the folder of one layer. It has %.500s", folder, strings.Join(folders, ", "))
	case len(names) == 0:
		return ports.BadInput("%s has no .mat files of features", folder)
	}
	stem := func(name string) string { return name[:len(name)-len(storeExtension)] }
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(stem(a), stem(b)) })
	for _, name := range names {
		s.paths = append(s.paths, filepath.Join(folder, name))
		s.layout.Labels = append(s.layout.Labels, stemLabel(stem(name)))
	}
	s.layout.Samples = len(names)
	return nil
}

func (s *store) withSample(sample int, use func(*arrayfile.Variable) error) error {
	return withNumbers(s.paths[sample], s.variable, use)
}

// withNumbers opens a variable of a file for as long as use takes.
func withNumbers(path, name string, use func(*arrayfile.Variable) error) error {
	file, err := arrayfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	v, err := numbersAt(file.Root, name)
	if err != nil {
		return err
	}
	return use(v)
}

func (s *store) takeShape(v *arrayfile.Variable) error {
	switch s.fileShape = v.Shape; {
	case v.Len() > 0 && len(v.Shape) > 1 && v.Shape[0] == 1:
		s.layout.Shape = v.Shape[1:]
	case v.Len() > 0 && v.IsVector():
		s.layout.Shape = []int{v.Len()}
	default:
		return ports.BadInput("%s has the shape %v, and one stimulus has [1 units] or [1 C H W]", v.Where, v.Shape)
	}
	return nil
}

// readIndex reads bdpy's feature index: a struct with a field of units for each layer.
func (s *store) readIndex(at Location, name string) error {
	path, _ := at.Find(name)
	folder, err := filepath.Abs(at.Path)
	if err != nil {
		return err
	}
	return withNumbers(path, "index."+filepath.Base(folder), func(v *arrayfile.Variable) (err error) {
		if s.index, err = readIndices(v, s.layout.Units()); err == nil && len(s.index) == 0 {
			err = ports.BadInput("%s is empty", v.Where)
		}
		s.layout.Shape = []int{len(s.index)}
		return err
	})
}

// readIndices reads whole numbers from 0 to below a limit.
func readIndices(v *arrayfile.Variable, limit int) ([]int, error) {
	values, err := arrayfile.Values[float64](v)
	indices := make([]int, len(values))
	for i, value := range values {
		if indices[i] = int(value); value != float64(indices[i]) || indices[i] < 0 || indices[i] >= limit {
			return nil, ports.BadInput("%s: entry %d is %v, not a whole number from 0 to %d", v.Where, i+1, value, limit-1)
		}
	}
	return indices, err
}

func (s *store) keep(sample int, v *arrayfile.Variable) error {
	if !slices.Equal(v.Shape, s.fileShape) {
		return ports.BadInput("%s has the shape %v, and %s has %v", v.Where, v.Shape, s.paths[0], s.fileShape)
	}
	values := make([]float32, s.layout.Units())
	var err error
	if s.index == nil {
		err = arrayfile.Range(context.Background(), v, 0, values)
	} else {
		err = arrayfile.Gather(context.Background(), v, v.Len(), []int{0}, s.index, values)
	}
	if err == nil {
		_, err = s.rows.WriteAt(ports.Array{Values: values}.Bytes(), rowOffset(s.layout, sample, 0))
	}
	return err
}

// rowOffset is where a unit lies in a row-major file of float32.
func rowOffset(layout ports.FeatureLayout, sample, unit int) int64 {
	return 4 * (int64(sample)*int64(layout.Units()) + int64(unit))
}

func (s *store) Layout() ports.FeatureLayout { return s.layout }
func (s *store) Close() error                { return s.rows.Close() }

func (s *store) Read(ctx context.Context, samples []int, first, count int, into []float32) error {
	if err := checkRead(s.layout, samples, first, count, into); err != nil {
		return err
	}
	return parallel.AtMost(ctx, mostUnpacking, len(samples), func(i int) error {
		sample, values := samples[i], into[i*count:][:count]
		if err := s.unpack[sample](); err != nil {
			return err
		}
		if _, err := s.rows.ReadAt(ports.Array{Values: values}.Bytes(), rowOffset(s.layout, sample, first)); err != nil {
			return err
		}
		if unit := firstNotFinite(values); unit >= 0 {
			return notFinite(s.paths[sample], fmt.Sprint("unit ", first+unit+1), float64(values[unit]))
		}
		return nil
	})
}
