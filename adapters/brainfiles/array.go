package brainfiles

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/ports"
)

// mostNamed is how many variables a message lists.
const mostNamed = 20

// readArray takes one variable as the data. The vectors beside it are labels if they have an entry
// for each sample, and regions if they have one for each column.
func (t *table) readArray(at Location, brain bool) error {
	values, err := chooseVariable(t.file.Root, at)
	if err != nil {
		return err
	}
	if at.Transposed {
		values = values.Transposed()
	}
	switch t.values = values; {
	case len(values.Shape) == 0 || values.Len() == 0:
		return ports.BadInput("%s has no samples or no values: its shape is %v", values.Where, values.Shape)
	case len(values.Shape) > 1:
		t.samples, t.shape = values.Shape[0], values.Shape[1:]
	case brain:
		t.samples, t.shape = 1, values.Shape
	default:
		t.samples, t.shape = values.Shape[0], []int{1}
	}

	masks := map[string]*arrayfile.Variable{}
	for name, v := range neighbours(t.file.Root, at.Variable) {
		switch {
		case v.Where == values.Where || v.Kind == arrayfile.Record:
		// To pass over faulty labels would match the samples by their order.
		case isLabelName(name), v.Kind != arrayfile.Unreadable && v.Len() == t.samples && v.IsVector():
			t.labels[name] = func() ([]string, error) { return t.variableLabels(v) }
		}
		if v.Kind == arrayfile.Numbers && v.Len() == t.width() && v.IsVector() && v.Where != values.Where {
			masks[name] = v
		}
	}
	t.regions = func() (map[string][]int, error) {
		regions := map[string][]int{}
		for name, mask := range masks {
			values, err := arrayfile.Values[float64](mask)
			if err != nil {
				return nil, err
			}
			regions[name] = members(values)
		}
		return regions, nil
	}
	return nil
}

func members(mask []float64) []int {
	var columns []int
	for column, value := range mask {
		if value == 1 {
			columns = append(columns, column)
		}
	}
	return columns
}

// neighbours has the file's variables, and the other fields of the struct or group that holds one.
// Those that are damaged are there as unreadable.
func neighbours(root *arrayfile.Variable, variable string) map[string]*arrayfile.Variable {
	records := []*arrayfile.Variable{root}
	if end := strings.LastIndexAny(variable, "./"); end > 0 {
		if parent, err := root.Field(variable[:end]); err == nil {
			records = append(records, parent)
		}
	}
	all := map[string]*arrayfile.Variable{}
	for _, record := range records {
		for name, v := range record.Fields() {
			all[name] = v
		}
	}
	return all
}

// chooseVariable needs no name if the file has only one matrix, or only one variable.
func chooseVariable(root *arrayfile.Variable, at Location) (*arrayfile.Variable, error) {
	if root.Kind != arrayfile.Record && at.Variable != "" {
		return nil, ports.BadInput("%s holds one array, and no variable %q; to transpose it, write %s:.T", at.Path, at.Variable, at.Path)
	}
	chosen := root
	if at.Variable != "" {
		var err error
		if chosen, err = root.Field(at.Variable); err != nil {
			return nil, err
		}
	}
	if chosen.Kind != arrayfile.Record {
		return chosen, chosen.Expect(arrayfile.Numbers)
	}
	var matrices, vectors []*arrayfile.Variable
	var listed []string
	var unreadable error
	for name, v := range chosen.Fields() {
		switch {
		case v.Kind == arrayfile.Unreadable && !isLabelName(name):
			unreadable = v.Expect(arrayfile.Numbers)
		case v.Kind == arrayfile.Numbers && !v.IsVector():
			matrices = append(matrices, v)
		case v.Kind == arrayfile.Numbers:
			vectors = append(vectors, v)
		}
		if v.Kind == arrayfile.Numbers {
			name += fmt.Sprint(" ", v.Shape)
		}
		listed = append(listed, name)
	}
	switch {
	case unreadable != nil && len(matrices) == 0:
		return nil, unreadable
	case unreadable == nil && len(matrices) == 1:
		return matrices[0], nil
	case len(vectors) == 1 && len(listed) == 1:
		return vectors[0], nil
	case len(listed) == 0:
		return nil, ports.BadInput("%s has no variables", chosen.Where)
	case len(listed) > mostNamed:
		listed = append(listed[:mostNamed], "...")
	}
	example := at.Path + ":NAME"
	if chosen != root {
		example = chosen.Where + ".NAME"
	}
	return nil, ports.BadInput("%s has %s: name one, as in %s", chosen.Where, strings.Join(listed, ", "), example)
}
