package brainfiles

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/selector"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// table is an array with a row for each sample, and what its file says of the rows and columns.
type table struct {
	file    *arrayfile.File
	values  *arrayfile.Variable
	samples int
	// shape is one row's.
	shape []int

	labels map[string]labelSource
	// regions has the columns of each key.
	regions func() (map[string][]int, error)
	// voxels gives the columns that hold data. It is nil if all do.
	voxels func() ([]int, error)
	// coordinate has each column's x, y or z, or gives nil. It is nil for a format that has none.
	coordinate func(axis int) ([]float64, error)
	// narrowed means that the location named a region, outside which nothing is selected.
	narrowed bool
}

type labelSource func() ([]string, error)

func (t *table) width() int     { return t.values.Len() / t.samples }
func (t *table) Samples() int   { return t.samples }
func (t *table) Keys() []string { return slices.Sorted(maps.Keys(t.labels)) }
func (t *table) Close() error   { return t.file.Close() }

func (t *table) Labels(key string) ([]string, error) {
	source, found := t.labels[key]
	if !found {
		return nil, fmt.Errorf("%s: %w", t.file.Root.Where, suggest.Unknown("label key", key, t.Keys()))
	}
	return source()
}

func (t *table) Select(expression string) ([]int, error) {
	if expression == "" {
		if t.voxels != nil {
			return t.voxels()
		}
		return lists.Sequence(t.width()), nil
	}
	columns, err := t.region(expression)
	if err != nil || !t.narrowed {
		return columns, err
	}
	allowed, err := t.voxels()
	columns = slices.DeleteFunc(columns, func(column int) bool {
		_, found := slices.BinarySearch(allowed, column)
		return !found
	})
	if err == nil && len(columns) == 0 {
		err = ports.BadInput("%s: region %q is empty within the region that follows the file's name", t.file.Root.Where, expression)
	}
	return columns, err
}

func (t *table) region(expression string) ([]int, error) {
	regions, err := t.regions()
	if err != nil {
		return nil, err
	}
	columns, err := selector.Select(expression, t.width(), regions)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.file.Root.Where, err)
	}
	return columns, nil
}

func (t *table) Read(ctx context.Context, rows, columns []int, into []float64) error {
	if len(into) != len(rows)*len(columns) {
		return fmt.Errorf("%s: %d rows of %d columns do not fill %d values", t.values.Where, len(rows), len(columns), len(into))
	}
	return inParts(ctx, rows, into, func(rows []int, into []float64) error {
		if err := arrayfile.Gather(ctx, t.values, t.width(), rows, columns, into); err != nil {
			return err
		}
		if i := firstNotFinite(into); i >= 0 {
			return t.notFinite(rows[i/len(columns)], "column", columns[i%len(columns)], into[i])
		}
		return nil
	})
}

// inParts reads rows on all cores, in parts that are still in the cache when they are checked.
func inParts[T arrayfile.Float](ctx context.Context, rows []int, into []T, read func(rows []int, into []T) error) error {
	const partValues, fewestRows = 64 << 10, 8
	if len(into) == 0 {
		return nil
	}
	width := len(into) / len(rows)
	together := max(partValues/width, fewestRows)
	return parallel.Each(ctx, (len(rows)+together-1)/together, func(part int) error {
		first, end := part*together, min((part+1)*together, len(rows))
		return read(rows[first:end], into[first*width:end*width])
	})
}

func (t *table) notFinite(row int, what string, column int, value float64) error {
	label := ""
	if labels, err := t.Labels(ports.StimulusKey); err == nil {
		label = fmt.Sprintf(" (%q)", labels[row])
	}
	return notFinite(t.values.Where, fmt.Sprintf("sample %d%s, %s %d", row+1, label, what, column+1), value)
}

// tableFeatures is a table's data columns, as units.
type tableFeatures struct {
	table  *table
	layout ports.FeatureLayout
	// columns is nil if all are units.
	columns []int
}

// asFeatures closes the table if it fails.
func (t *table) asFeatures(at Location) (ports.Features, error) {
	f := &tableFeatures{table: t, layout: ports.FeatureLayout{Samples: t.samples, Shape: t.shape}}
	var err error
	if source := t.labels[ports.StimulusKey]; source != nil {
		f.layout.Labels, err = source()
	} else if _, declined := at.Options[labelsOption]; !declined {
		f.layout.Keyed = t.readableLists()
	}
	if err == nil && t.voxels != nil {
		f.columns, err = t.voxels()
		f.layout.Shape = []int{len(f.columns)}
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return f, nil
}

// readableLists leaves out those with a fault, which matters only to who names them.
func (t *table) readableLists() map[string][]string {
	lists := map[string][]string{}
	for key, source := range t.labels {
		if list, err := source(); err == nil {
			lists[key] = list
		}
	}
	return lists
}

func (f *tableFeatures) Layout() ports.FeatureLayout { return f.layout }
func (f *tableFeatures) Close() error                { return f.table.Close() }

func (f *tableFeatures) Read(ctx context.Context, samples []int, first, count int, into []float32) error {
	t := f.table
	if err := checkRead(f.layout, samples, first, count, into); err != nil {
		return err
	}
	return inParts(ctx, samples, into, func(samples []int, into []float32) (err error) {
		if f.columns == nil {
			err = arrayfile.Rows(ctx, t.values, t.width(), samples, first, into)
		} else {
			err = arrayfile.Gather(ctx, t.values, t.width(), samples, f.columns[first:first+count], into)
		}
		if err != nil {
			return err
		}
		if i := firstNotFinite(into); i >= 0 {
			return t.notFinite(samples[i/count], "unit", first+i%count, float64(into[i]))
		}
		return nil
	})
}

func checkRead(layout ports.FeatureLayout, samples []int, first, count int, into []float32) error {
	outside := func(sample int) bool { return sample < 0 || sample >= layout.Samples }
	if first < 0 || first+count > layout.Units() || len(into) != len(samples)*count || slices.ContainsFunc(samples, outside) {
		return fmt.Errorf("%d units from %d on of %d samples, as %d values, are not within %d samples of shape %v",
			count, first, len(samples), len(into), layout.Samples, layout.Shape)
	}
	return nil
}
