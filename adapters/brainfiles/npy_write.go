package brainfiles

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

type npyWriter struct {
	featureDraft
	values *os.File
	rows   io.WriterAt
}

func createNPY(path string, layout ports.FeatureLayout) (ports.FeatureWriter, error) {
	for sample, label := range layout.Labels {
		if label == "" || label != strings.TrimSpace(label) || strings.ContainsAny(label, "\r\n\x00") {
			return nil, ports.BadInput("%s: the label of sample %d, %q, cannot be a line of text: it is empty, or has a line end or a space at an end", path, sample+1, label)
		}
	}
	w := &npyWriter{featureDraft: featureDraft{layout: layout}}
	if err := w.begin(path, draftBeside(path)); err != nil {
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
		_, err = w.rows.WriteAt(ports.Array{Values: values}.Bytes(), rowOffset(w.layout, sample, 0))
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
