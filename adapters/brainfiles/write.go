package brainfiles

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/scratch"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// CreateFeatures writes an .npy file with its labels beside it or, for any other path, a folder as bdpy has them.
func (Files) CreateFeatures(path string, layout ports.FeatureLayout) (ports.FeatureWriter, error) {
	if layout.Samples <= 0 || layout.Units() <= 0 || layout.Labels != nil && len(layout.Labels) != layout.Samples {
		return nil, fmt.Errorf("%s: %d samples of shape %v with %d labels cannot be written", path, layout.Samples, layout.Shape, len(layout.Labels))
	}
	path = filepath.Clean(path)
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".npy":
		return createNPY(path, layout)
	case ".npz", ".mat", ".h5", ".hdf5", ".csv", ".tsv", ".txt":
		return nil, ports.BadInput("%s: features are not written as %s: name an .npy file, or a folder for one .mat file a sample", path, extension)
	}
	return createStore(path, layout)
}

func (d *draft) countSample(sample int, values []float32) error {
	if sample < 0 || sample >= d.layout.Samples || len(values) != d.layout.Units() {
		return fmt.Errorf("%s: sample %d with %d units is not among %d of shape %v", d.path, sample, len(values), d.layout.Samples, d.layout.Shape)
	}
	d.written.Add(int64(len(values)))
	return nil
}

// writeUnits puts some units of every sample in their rows.
func (d *draft) writeUnits(rows io.WriterAt, first int, values []float32) error {
	count := len(values) / d.layout.Samples
	if first < 0 || first+count > d.layout.Units() || count*d.layout.Samples != len(values) {
		return fmt.Errorf("%s: %d values from unit %d on do not suit %d samples of shape %v", d.path, len(values), first, d.layout.Samples, d.layout.Shape)
	}
	for sample := range d.layout.Samples {
		if _, err := rows.WriteAt(arrayfile.Bytes(values[sample*count:][:count]), rowOffset(d.layout, sample, first)); err != nil {
			return err
		}
	}
	d.written.Add(int64(len(values)))
	return nil
}

func (d *draft) checkWhole() error {
	if all := int64(d.layout.Samples) * int64(d.layout.Units()); d.written.Load() != all {
		return fmt.Errorf("%s: %d values were written of %d", d.path, d.written.Load(), all)
	}
	return nil
}

type npyWriter struct {
	draft
	values *os.File
	rows   io.WriterAt
}

func createNPY(path string, layout ports.FeatureLayout) (ports.FeatureWriter, error) {
	for sample, label := range layout.Labels {
		if label == "" || label != strings.TrimSpace(label) || strings.ContainsAny(label, "\r\n\x00") {
			return nil, ports.BadInput("%s: the label of sample %d, %q, cannot be a line of text: it is empty, or has a line end or a space at an end", path, sample+1, label)
		}
	}
	w := new(npyWriter)
	if err := w.begin(path, draftBeside(path), layout); err != nil {
		return nil, err
	}
	// An old file of labels would be taken for this array's, even if it has none.
	if err := wholefile.CheckFree(path, sidecar(path, labelsOption)); err != nil {
		return nil, errors.Join(err, w.end())
	}
	header := arrayfile.NPYHeader(slices.Concat([]int{layout.Samples}, layout.Shape))
	var err error
	if w.values, err = os.Create(w.file("values")); err == nil {
		w.rows = io.NewOffsetWriter(w.values, int64(len(header)))
		_, err = w.values.Write(header)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *npyWriter) WriteSample(sample int, values []float32) error {
	err := w.countSample(sample, values)
	if err == nil {
		_, err = w.rows.WriteAt(arrayfile.Bytes(values), rowOffset(w.layout, sample, 0))
	}
	return err
}

func (w *npyWriter) WriteUnits(first int, values []float32) error {
	return w.writeUnits(w.rows, first, values)
}

func (w *npyWriter) Commit(ctx context.Context) error {
	labels := sidecar(w.path, labelsOption)
	if err := errors.Join(ctx.Err(), w.checkWhole(), w.values.Sync(), w.values.Close(), wholefile.CheckFree(w.path, labels)); err != nil {
		return err
	}
	array := move{w.values.Name(), filepath.Base(w.path)}
	if w.layout.Labels == nil {
		return w.deliver(array)
	}
	if err := wholefile.WriteBytes(w.file("labels"), []byte(strings.Join(w.layout.Labels, "\n")+"\n")); err != nil {
		return err
	}
	// The labels go first, so that the array is never there without them.
	return w.deliver(move{w.file("labels"), filepath.Base(labels)}, array)
}

func (w *npyWriter) Close() error {
	w.values.Close()
	return w.end()
}

// storeWriter writes a sample's file at once. Units wait in a scratch file until all have come.
type storeWriter struct {
	draft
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
	w := &storeWriter{names: names}
	// An empty folder is filled, not replaced: it may be a mount point or a shell's working folder.
	entries, err := os.ReadDir(path)
	w.inside = err == nil && (len(entries) == 0 || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == draftName("") }))
	folder := draftBeside(path)
	if w.inside {
		folder = filepath.Join(path, draftName(""))
	}
	if err := w.begin(path, folder, layout); err != nil {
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
			if _, err := w.rows.ReadAt(arrayfile.Bytes(values), rowOffset(w.layout, sample, 0)); err != nil {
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
