package arrayfile

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Kind says what a variable holds.
type Kind int

// The kinds. To read an Unreadable variable is an error that says why.
const (
	Unreadable Kind = iota
	Numbers
	Text
	// Record is a struct, an HDF5 group, or a file of variables.
	Record
	// Cells is a MATLAB cell array.
	Cells
)

const (
	// mostAxes is NumPy's limit.
	mostAxes = 64
	// mostValues is far beyond any disk, and keeps sizes from overflowing.
	mostValues = 1 << 50
	// mostTexts and mostTextBytes bound what is held in memory whole as text.
	mostTexts, mostTextBytes = 1 << 24, 1 << 30
)

// Variable is an array, or a record of others.
type Variable struct {
	// Where names the file and the variable, for messages.
	Where string
	Kind  Kind
	// Shape is as the program that wrote it sees it. The characters of a text are not an axis.
	Shape []int

	file    *File
	refusal error

	element     element
	columnMajor bool
	stored      span
	// rowMajor is stored, or its transposed copy.
	rowMajor span
	// unpackReversed, unless nil, makes that copy without stored being unpacked.
	unpackReversed filler

	texts func() ([]string, error)
	names []string
	field func(name string) (*Variable, error)
	// fieldTexts, unless nil, reads a record of single texts faster than field does, or fails.
	fieldTexts func() ([]string, error)
	cells      func() ([]*Variable, error)
}

// Why a variable is Unreadable, where several formats share the reason.
const (
	whyNoObjects    = "it is a MATLAB object, such as a string or a table: save it as numbers, or as text with cellstr"
	whyNoSparse     = "it is a sparse matrix: save it with full"
	whyNoOtherTypes = "it holds neither real numbers of up to 64 bits nor text"
)

func unreadable(where, why string) *Variable {
	return &Variable{Where: where, refusal: ports.BadInput("%s cannot be read: %s", where, why)}
}

func record(where string, names []string, field func(string) (*Variable, error)) *Variable {
	return &Variable{Where: where, Kind: Record, names: slices.Compact(slices.Sorted(slices.Values(names))), field: field}
}

// member names a member of a record: "file.mat:x", then "file.mat:x.y".
func (f *File) member(parent, name string) string {
	if parent == f.path {
		return parent + ":" + name
	}
	return parent + "." + name
}

// countValues multiplies out a shape that comes from a file.
func countValues(where string, shape []int) (int64, error) {
	bound := 1.0
	for _, length := range shape {
		if bound *= float64(max(length, 1)); length < 0 || bound > mostValues || len(shape) > mostAxes {
			return 0, damaged(where, fmt.Sprintf("it claims the shape %v", shape[:min(len(shape), mostAxes)]))
		}
	}
	return int64(product(shape)), nil
}

func product(shape []int) int { return graph.Shape(shape).Size() }

// Len is the number of values, texts or cells.
func (v *Variable) Len() int { return product(v.Shape) }

// IsVector reports whether at most one axis is longer than 1.
func (v *Variable) IsVector() bool { return len(v.Shape) == 0 || slices.Contains(v.Shape, v.Len()) }

// Expect is bad input unless the variable is of a kind.
func (v *Variable) Expect(kind Kind) error {
	words := map[Kind]string{Numbers: "numbers", Text: "text", Record: "a struct or group", Cells: "a cell array"}
	switch v.Kind {
	case kind:
		return nil
	case Unreadable:
		return v.refusal
	}
	return ports.BadInput("%s holds %s, not %s", v.Where, words[v.Kind], words[kind])
}

// Names lists a record's fields in alphabetical order. Other kinds have none.
func (v *Variable) Names() []string { return v.names }

// Has reports whether a record has a field.
func (v *Variable) Has(name string) bool {
	_, found := slices.BinarySearch(v.names, name)
	return found
}

// Field returns a field of a record. Dots or slashes lead into the records within it.
func (v *Variable) Field(name string) (*Variable, error) {
	if err := v.Expect(Record); err != nil {
		return nil, err
	}
	if v.Has(name) {
		return v.field(name)
	}
	for end, letter := range name {
		switch {
		case letter == '/' && end == 0:
			return v.Field(name[1:])
		case (letter == '.' || letter == '/') && v.Has(name[:end]):
			inner, err := v.field(name[:end])
			if err != nil {
				return nil, err
			}
			return inner.Field(name[end+1:])
		}
	}
	return nil, fmt.Errorf("%s: %w", v.Where, suggest.Unknown("variable", name, v.names))
}

// Fields goes through a record's fields in alphabetical order. One that is damaged comes as Unreadable.
func (v *Variable) Fields() iter.Seq2[string, *Variable] {
	return func(yield func(string, *Variable) bool) {
		for _, name := range v.names {
			field, err := v.field(name)
			if err != nil {
				field = &Variable{refusal: err}
			}
			if !yield(name, field) {
				return
			}
		}
	}
}

// FieldTexts has the Texts of each of a record's fields, in the order of Names.
func (v *Variable) FieldTexts() ([][]string, error) {
	if v.fieldTexts != nil {
		if texts, err := v.fieldTexts(); err == nil {
			return slices.Collect(slices.Chunk(texts, 1)), nil
		}
	}
	lists := make([][]string, len(v.names))
	for i, name := range v.names {
		field, err := v.field(name)
		if err == nil {
			lists[i], err = field.Texts()
		}
		if err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// Cells returns the cells of a cell array, in the order in which MATLAB counts them.
func (v *Variable) Cells() ([]*Variable, error) {
	if err := v.Expect(Cells); err != nil {
		return nil, err
	}
	if v.Len() > mostTexts {
		return nil, tooMuchText(v.Where)
	}
	return v.cells()
}

// Texts reads text, numbers, or cells that hold one of either. Numbers are written as NumberText does.
func (v *Variable) Texts() ([]string, error) {
	if v.Len() > mostTexts {
		return nil, tooMuchText(v.Where)
	}
	switch v.Kind {
	case Numbers:
		return v.numberTexts()
	case Cells:
		return v.cellTexts()
	case Text:
		return v.texts()
	}
	return nil, v.Expect(Text)
}

func tooMuchText(where string) error {
	return ports.BadInput("%s is too large for a list of labels: the limits are %d labels and %d bytes", where, mostTexts, mostTextBytes)
}

// NumberText writes one of the variable's numbers in its shortest form, and NaN as ports.NoLabel.
func (v *Variable) NumberText(value float64) string {
	switch {
	case math.IsNaN(value):
		return ports.NoLabel
	case v.element.kind == 'f' && v.element.size < 8 && value != math.Trunc(value):
		return strconv.FormatFloat(value, 'f', -1, 32)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (v *Variable) numberTexts() ([]string, error) {
	values, err := Values[float64](v)
	texts := make([]string, len(values))
	for i, value := range values {
		if v.element.kind != 'f' && math.Abs(value) >= 1<<53 {
			return nil, ports.BadInput("%s: entry %d is too large a number to serve as a label: save the labels as text", v.Where, i+1)
		}
		texts[i] = v.NumberText(value)
	}
	return texts, err
}

func (v *Variable) cellTexts() ([]string, error) {
	cells, err := v.Cells()
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if cell.Kind == Cells || cell.Len() > 1 {
			return nil, ports.BadInput("%s holds more than one label", cell.Where)
		}
		inner, err := cell.Texts()
		if err != nil {
			return nil, err
		}
		texts[i] = strings.Join(inner, "")
	}
	return texts, err
}
