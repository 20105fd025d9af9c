package brainfiles

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// voxelKey marks BData's voxels, by convention. Its other columns hold labels.
const voxelKey = "VoxelData"

// bdataNames has the present names of BData's two parts, and the old ones.
func bdataNames(root *arrayfile.Variable) (dataset, metadata string) {
	dataset, metadata = "dataset", "metadata"
	if root.Has("dataSet") {
		dataset = "dataSet"
	}
	if root.Has("metaData") {
		metadata = "metaData"
	}
	return dataset, metadata
}

func isBData(root *arrayfile.Variable) bool {
	dataset, metadata := bdataNames(root)
	return root.Has(dataset) && root.Has(metadata)
}

// readBData takes the location's variable as a region.
func (t *table) readBData(at Location) error {
	keys, marks, err := t.readBDataParts(at)
	if err != nil {
		return err
	}
	regions := map[string][]int{}
	var single []string
	row := make([]float64, t.width())
	for i, key := range keys {
		if _, repeated := regions[key]; repeated {
			continue
		}
		if err := arrayfile.Range(context.Background(), marks, i*len(row), row); err != nil {
			return err
		}
		regions[key] = members(row)
		if len(regions[key]) == 1 && !slices.ContainsFunc(row, func(mark float64) bool { return mark != 0 && mark != 1 && !math.IsNaN(mark) }) {
			single = append(single, key)
		}
	}
	for _, key := range single {
		if column := regions[key][0]; !slices.Contains(regions[voxelKey], column) {
			t.labels[key] = func() ([]string, error) { return t.bdataLabels(key, column) }
		}
	}
	t.regions = func() (map[string][]int, error) { return regions, nil }
	t.coordinate = func(axis int) ([]float64, error) {
		key := slices.Index(keys, positionKeys[axis])
		if key < 0 {
			return nil, nil
		}
		values := make([]float64, t.width())
		return values, arrayfile.Range(context.Background(), marks, key*len(values), values)
	}
	t.narrowed = at.Variable != ""
	t.voxels = func() ([]int, error) {
		if t.narrowed {
			return t.region(at.Variable)
		}
		if _, found := regions[voxelKey]; !found {
			return nil, ports.BadInput("%s has no key %s to tell data from labels: name a region, as in %s:KEY. Its keys are %.1000s",
				at.Path, voxelKey, at.Path, strings.Join(keys, ", "))
		}
		return t.region(voxelKey)
	}
	return nil
}

// readBDataParts finds the data, the keys, and each key's mark for each column.
func (t *table) readBDataParts(at Location) (keys []string, marks *arrayfile.Variable, err error) {
	root := t.file.Root
	dataset, metadata := bdataNames(root)
	if at.Transposed {
		return nil, nil, ports.BadInput("%s is BData, which knows its own orientation: leave out .T", at.Path)
	}
	if t.values, err = numbersAt(root, dataset); err != nil {
		return nil, nil, err
	}
	if marks, err = numbersAt(root, metadata+".value"); err != nil {
		return nil, nil, err
	}
	if keys, err = textsAt(root, metadata+".key"); err != nil {
		return nil, nil, err
	}
	for i, key := range keys {
		keys[i] = strings.TrimSpace(key)
	}
	fits := func() bool {
		return len(t.values.Shape) == 2 && t.values.Len() > 0 && slices.Equal(marks.Shape, []int{len(keys), t.values.Shape[1]})
	}
	if !fits() { // An old MATLAB writer transposed both.
		t.values, marks = t.values.Transposed(), marks.Transposed()
	}
	if !fits() {
		return nil, nil, ports.BadInput("%s is not sound BData: it has %d keys, marks of shape %v and data of shape %v",
			at.Path, len(keys), marks.Transposed().Shape, t.values.Transposed().Shape)
	}
	t.samples, t.shape = t.values.Shape[0], t.values.Shape[1:]
	return keys, marks, nil
}

func numbersAt(record *arrayfile.Variable, name string) (*arrayfile.Variable, error) {
	v, err := record.Field(name)
	if err != nil {
		return nil, err
	}
	return v, v.Expect(arrayfile.Numbers)
}

func textsAt(record *arrayfile.Variable, name string) ([]string, error) {
	v, err := record.Field(name)
	if err != nil {
		return nil, err
	}
	return v.Texts()
}

func (t *table) bdataLabels(key string, column int) ([]string, error) {
	numbers := make([]float64, t.samples)
	if err := arrayfile.Rows(context.Background(), t.values, t.width(), lists.Sequence(t.samples), column, numbers); err != nil {
		return nil, err
	}
	names, err := t.labelMap(key)
	if err != nil {
		return nil, err
	}
	labels := make([]string, t.samples)
	for sample, number := range numbers {
		name, named := names[number]
		if !named {
			name = t.values.NumberText(number)
		}
		if !named && len(names) > 0 && !math.IsNaN(number) {
			return nil, ports.BadInput("%s: sample %d has the value %s for %s, and the label map has no name for it",
				t.file.Root.Where, sample+1, name, key)
		}
		labels[sample] = name
	}
	return labels, nil
}

// labelMap reads /vmap/KEY, whose members are named by the numbers that they stand for.
func (t *table) labelMap(key string) (map[float64]string, error) {
	if !t.file.Root.Has("vmap") {
		return nil, nil
	}
	group, err := t.file.Root.Field("vmap")
	if err != nil || !group.Has(key) {
		return nil, err
	}
	if group, err = group.Field(key); err != nil {
		return nil, err
	}
	lists, err := group.FieldTexts()
	if err != nil {
		return nil, err
	}
	names := map[float64]string{}
	for i, member := range group.Names() {
		number, err := strconv.ParseFloat(member, 64)
		if err != nil || len(lists[i]) != 1 {
			return nil, ports.BadInput("%s: %q is not a number with one name", group.Where, member)
		}
		names[number] = lists[i][0]
	}
	return names, nil
}
