package bids

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// maxTextBytes is the size of the largest table or sidecar. The confounds of a long run take 20 MB.
const maxTextBytes = 256 << 20

func readText(path string) (string, error) {
	text, err := textfile.Read(path, maxTextBytes)
	if err != nil {
		return "", ports.BadInput("cannot read %q: %w", path, err)
	}
	return text, nil
}

// table is a file of columns, whose names are in lower case.
type table struct {
	path  string
	names []string
	rows  []row
}

type row struct {
	line  int
	cells []string
}

// readTable takes the first line that has one of the landmarks among its cells as the header, and
// whatever parts that line as the separator.
func readTable(path string, landmarks ...string) (*table, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	t, separator, number := &table{path: path}, '\t', 0
	for line := range strings.Lines(text) {
		number++
		if t.names == nil {
			t.names, separator = header(strings.ToLower(line), landmarks)
			continue
		}
		cells, err := split(line, separator)
		switch {
		case err != nil:
			return nil, t.fault(number, "%w", err)
		case strings.Join(cells, "") == "":
			continue
		case len(cells) < len(t.names) || strings.Join(cells[len(t.names):], "") != "":
			return nil, t.fault(number, "it has %d cells, and the header %d", len(cells), len(t.names))
		}
		t.rows = append(t.rows, row{number, cells})
	}
	if t.names == nil {
		return nil, ports.BadInput("%q has no header with the column %q between tabs, commas or semicolons", path, landmarks[0])
	}
	return t, nil
}

func header(line string, landmarks []string) (names []string, separator rune) {
	for _, separator := range "\t;," {
		if names, _ := split(line, separator); slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(landmarks, func(landmark string) bool { return strings.EqualFold(landmark, name) })
		}) {
			for names[len(names)-1] == "" {
				names = names[:len(names)-1]
			}
			return names, separator
		}
	}
	return nil, 0
}

func split(line string, separator rune) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	cells, err := reader.Read()
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, errors.Unwrap(err) // an empty line gives a bare io.EOF, and a fault's own line number is always 1
}

func (t *table) origin(line int) string { return fmt.Sprintf("%q, line %d", t.path, line) }

func (t *table) fault(line int, format string, args ...any) error {
	return ports.BadInput("%s: %w", t.origin(line), fmt.Errorf(format, args...))
}

// find gives the column of the first name that the table has, or -1.
func (t *table) find(names ...string) int {
	for _, name := range names {
		if column := slices.Index(t.names, strings.ToLower(name)); column >= 0 {
			return column
		}
	}
	return -1
}

// need is find for a column that must be there, once.
func (t *table) need(names ...string) (int, error) {
	column := t.find(names...)
	if column < 0 {
		return 0, fmt.Errorf("%q: %w", t.path, suggest.Unknown("column", names[0], t.names))
	}
	if slices.Contains(t.names[column+1:], t.names[column]) {
		return 0, ports.BadInput("%q has two columns named %q", t.path, t.names[column])
	}
	return column, nil
}

func isMissing(cell string) bool {
	return slices.Contains([]string{"", "n/a", "na", "nan", "#n/a", "null", "none"}, strings.ToLower(cell))
}

var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// numbers reads a column, with NaN for what is missing. A comma may stand for the decimal point.
func (t *table) numbers(names ...string) ([]float64, error) {
	column, err := t.need(names...)
	if err != nil {
		return nil, err
	}
	numbers := make([]float64, len(t.rows))
	for i, row := range t.rows {
		cell := row.cells[column]
		if isMissing(cell) {
			numbers[i] = math.NaN()
		} else if thousands.MatchString(cell) {
			return nil, t.fault(row.line, "the comma in %s %q could mark thousands or decimals: write numbers with a decimal point alone", t.names[column], cell)
		} else if numbers[i], err = strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err != nil || !(math.Abs(numbers[i]) <= math.MaxFloat32) {
			return nil, t.fault(row.line, "%s is %.40q, which is not a number", t.names[column], cell)
		}
	}
	return numbers, nil
}
