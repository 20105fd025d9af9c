package brainfiles

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"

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

// featureDraft counts what is written, so that only whole features are delivered.
type featureDraft struct {
	draft
	layout  ports.FeatureLayout
	written atomic.Int64
}

func (d *featureDraft) countSample(sample int, values []float32) error {
	if sample < 0 || sample >= d.layout.Samples || len(values) != d.layout.Units() {
		return fmt.Errorf("%s: sample %d with %d units is not among %d of shape %v", d.path, sample, len(values), d.layout.Samples, d.layout.Shape)
	}
	d.written.Add(int64(len(values)))
	return nil
}

// writeUnits puts some units of every sample in their rows.
func (d *featureDraft) writeUnits(rows io.WriterAt, first int, values []float32) error {
	count := len(values) / d.layout.Samples
	if first < 0 || first+count > d.layout.Units() || count*d.layout.Samples != len(values) {
		return fmt.Errorf("%s: %d values from unit %d on do not suit %d samples of shape %v", d.path, len(values), first, d.layout.Samples, d.layout.Shape)
	}
	for sample := range d.layout.Samples {
		if _, err := rows.WriteAt(ports.Array{Values: values[sample*count:][:count]}.Bytes(), rowOffset(d.layout, sample, first)); err != nil {
			return err
		}
	}
	d.written.Add(int64(len(values)))
	return nil
}

func (d *featureDraft) checkWhole() error {
	if all := int64(d.layout.Samples) * int64(d.layout.Units()); d.written.Load() != all {
		return fmt.Errorf("%s: %d values were written of %d", d.path, d.written.Load(), all)
	}
	return nil
}
