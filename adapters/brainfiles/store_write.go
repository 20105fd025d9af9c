package brainfiles

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/scratch"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// storeWriter writes a sample's file at once. Units wait in a scratch file until all have come.
type storeWriter struct {
	featureDraft
	names  []string
	inside bool

	mutex sync.Mutex
	rows  *scratch.File
}

func createStore(path string, layout ports.FeatureLayout) (ports.FeatureWriter, error) {
	names, err := FileNames(path, layout, storeExtension)
	if err != nil {
		return nil, err
	}
	w := &storeWriter{featureDraft: featureDraft{layout: layout}, names: names}
	// An empty folder is filled, not replaced: it may be a mount point or a shell's working folder.
	entries, err := os.ReadDir(path)
	w.inside = err == nil && (len(entries) == 0 || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == draftName("") }))
	folder := draftBeside(path)
	if w.inside {
		folder = filepath.Join(path, draftName(""))
	}
	if err := w.begin(path, folder); err != nil {
		return nil, err
	}
	if entries, _ = os.ReadDir(path); w.inside && len(entries) == 1 {
		return w, nil
	}
	if err := wholefile.CheckFree(path); err != nil {
		return nil, errors.Join(err, w.end())
	}
	return w, nil
}

func (w *storeWriter) WriteSample(sample int, values []float32) error {
	if err := w.countSample(sample, values); err != nil {
		return err
	}
	return w.writeFile(sample, values)
}

func (w *storeWriter) writeFile(sample int, values []float32) error {
	file, err := os.OpenFile(w.file(w.names[sample]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = arrayfile.WriteMAT(file, storeVariable, ports.Array{Shape: slices.Concat([]int{1}, w.layout.Shape), Values: values})
	return errors.Join(err, file.Close())
}

func (w *storeWriter) WriteUnits(first int, values []float32) (err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.rows == nil {
		if w.rows, err = scratch.New(); err != nil {
			return err
		}
	}
	return w.writeUnits(w.rows, first, values)
}

func (w *storeWriter) Commit(ctx context.Context) error {
	err := errors.Join(ctx.Err(), w.checkWhole())
	if err == nil && w.rows != nil {
		err = parallel.AtMost(ctx, mostUnpacking, w.layout.Samples, func(sample int) error {
			values := make([]float32, w.layout.Units())
			if _, err := w.rows.ReadAt(ports.Array{Values: values}.Bytes(), rowOffset(w.layout, sample, 0)); err != nil {
				return err
			}
			return w.writeFile(sample, values)
		})
	}
	if err != nil {
		return err
	}
	if !w.inside {
		return w.deliver(move{w.file(""), filepath.Base(w.path)})
	}
	moves := make([]move, len(w.names))
	for i, name := range w.names {
		moves[i] = move{w.file(name), name}
	}
	return w.deliver(moves...)
}

func (w *storeWriter) Close() error {
	if w.rows != nil {
		w.rows.Close()
	}
	return w.end()
}
