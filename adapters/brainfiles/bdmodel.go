package brainfiles

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/ports"
)

// bdmodel is a decoder as bdpy stores it: y = ((x - xMean) / xNorm · W + b) * yNorm + yMean.
type bdmodel struct {
	folder string
	// chunks has the names of W's and b's files, one for each channel, or is nil for W.mat and b.mat.
	chunks []string
	// chunkShape is that of one sample's units in one file.
	chunkShape []int
	info       ports.DecoderInfo
	// These are nil in a decoder of data that was not normalised.
	xMean, xNorm, yMean, yNorm []float64
}

// OpenDecoder opens a folder in bdpy's "bdmodel" format. Its weights are read one file at a time.
func OpenDecoder(ctx context.Context, folder string) (ports.FittedDecoder, error) {
	m := &bdmodel{folder: folder}
	if exists(filepath.Join(folder, "model")) {
		m.folder = filepath.Join(folder, "model")
	}
	for _, step := range []func() error{m.findChunks, m.readShapes, m.readNorms} {
		if err := step(); err != nil {
			return ports.FittedDecoder{}, err
		}
	}
	return ports.FittedDecoder{DecoderInfo: m.info, Blocks: func(yield func(ports.LinearUnits, error) bool) {
		for chunk := range max(len(m.chunks), 1) {
			if err := m.readChunk(ctx, chunk, func(units ports.LinearUnits) bool { return yield(units, nil) }); err != nil {
				if !errors.Is(err, errEnough) {
					yield(ports.LinearUnits{}, err)
				}
				return
			}
		}
	}}, nil
}

var errEnough = errors.New("no more units are wanted")

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (m *bdmodel) findChunks() error {
	entries, _ := os.ReadDir(filepath.Join(m.folder, "W"))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, storeExtension) && !strings.HasPrefix(name, ".") {
			// The names come from the count, so that a gap is a missing file.
			m.chunks = append(m.chunks, fmt.Sprintf("%08d%s", len(m.chunks), storeExtension))
		}
	}
	if m.chunks == nil && !exists(m.path("W", 0)) {
		return ports.BadInput("%s is not a bdpy decoder in the format bdmodel: it has neither W.mat nor W/00000000.mat (pickled decoders are not read)", m.folder)
	}
	return nil
}

func (m *bdmodel) path(name string, chunk int) string {
	if m.chunks == nil {
		return filepath.Join(m.folder, name+storeExtension)
	}
	return filepath.Join(m.folder, name, m.chunks[chunk])
}

func (m *bdmodel) readShapes() error {
	return withWeights(m.path("W", 0), func(w weights) error {
		m.info.Voxels, m.chunkShape = w.shape[0], w.shape[1:]
		m.info.Shape = slices.Clone(m.chunkShape)
		if len(m.chunks) > 1 && m.chunkShape[0] != 1 {
			return ports.BadInput("%s has the shape %v: only decoders that are divided by channel (chunk_axis 1) are read", w.where, w.shape)
		}
		m.info.Shape[0] *= max(len(m.chunks), 1)
		return nil
	})
}

func (m *bdmodel) readNorms() error {
	names := []string{"x_mean", "x_norm", "y_mean", "y_norm"}
	path := func(name string) string { return filepath.Join(m.folder, name+storeExtension) }
	if !slices.ContainsFunc(names, func(name string) bool { return exists(path(name)) }) {
		return nil
	}
	for i, into := range []*[]float64{&m.xMean, &m.xNorm, &m.yMean, &m.yNorm} {
		shape := m.info.Shape
		if i < 2 {
			shape = []int{m.info.Voxels}
		}
		var err error
		if *into, err = readRow(path(names[i]), names[i], shape); err != nil {
			return err
		}
		if at := firstNotFinite(*into); at >= 0 {
			return notFinite(path(names[i]), fmt.Sprint("entry ", at+1), (*into)[at])
		}
	}
	return nil
}

// readRow reads values of some shape, give or take axes of length 1.
func readRow(path, name string, shape []int) (values []float64, err error) {
	long := func(shape []int) []int {
		return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
	}
	err = withNumbers(path, name, func(v *arrayfile.Variable) error {
		if !slices.Equal(long(v.Shape), long(shape)) {
			return ports.BadInput("%s has the shape %v, and the weights call for %v: the decoder is unfinished, or its files are mixed up", v.Where, v.Shape, shape)
		}
		values, err = arrayfile.Values[float64](v)
		return err
	})
	return values, err
}

func (m *bdmodel) readChunk(ctx context.Context, chunk int, yield func(ports.LinearUnits) bool) error {
	biases, err := readRow(m.path("b", chunk), "b", m.chunkShape)
	if err != nil {
		return err
	}
	return withWeights(m.path("W", chunk), func(w weights) error {
		if want := slices.Concat([]int{m.info.Voxels}, m.chunkShape); !slices.Equal(w.shape, want) {
			return ports.BadInput("%s has the shape %v, and the first file has %v", w.where, w.shape, want)
		}
		return w.blocks(ctx, biases, func(first int, units ports.LinearUnits) error {
			first += chunk * len(biases)
			m.foldNorms(first, units)
			if err := units.Check(m.info.Voxels); err != nil {
				return ports.BadInput("%s: among units %d to %d, %w", w.where, first+1, first+units.Len(), err)
			}
			if !yield(units) {
				return errEnough
			}
			return nil
		})
	})
}

// foldNorms makes units take raw voxels and give raw features. Where bdpy divided by a deviation of
// zero, a constant voxel counts for nothing and a dead unit gives its mean.
func (m *bdmodel) foldNorms(first int, units ports.LinearUnits) {
	if m.xMean == nil {
		return
	}
	for unit := range units.Biases {
		scale := m.yNorm[first+unit]
		voxels, weights := units.Unit(unit)
		for i, weight := range weights {
			voxel := i
			if voxels != nil {
				voxel = int(voxels[i])
			}
			if weights[i] = 0; scale != 0 && m.xNorm[voxel] != 0 {
				weights[i] = float32(float64(weight) * scale / m.xNorm[voxel])
			}
		}
		if scale == 0 {
			units.Biases[unit] = 0
		}
		units.Biases[unit] = units.Biases[unit]*scale + m.yMean[first+unit]
	}
	units.Centre(m.xMean)
}
