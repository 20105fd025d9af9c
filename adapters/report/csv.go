package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"

	"github.com/percept-vision/percept/core/results"
)

// table is a CSV file. Its cells are strings, integers, float64, or *float64 with nil for no value.
type table struct {
	file   string
	header []any
	rows   [][]any
}

func (t table) encode() ([]byte, error) {
	records := [][]string{record(t.header, "version")}
	for _, row := range t.rows {
		records = append(records, record(row, results.Version))
	}
	var encoded bytes.Buffer
	err := csv.NewWriter(&encoded).WriteAll(records)
	return encoded.Bytes(), err
}

func record(cells []any, last any) []string {
	texts := make([]string, 0, len(cells)+1)
	for _, value := range cells {
		texts = append(texts, cell(value))
	}
	return append(texts, cell(last))
}

// formulaStart finds where a spreadsheet would see a formula: at the start of a cell, or after what
// it may take for a separator, as it takes semicolons in much of Europe.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "\p{Z}]*[-=+@])`)

func cell(value any) string {
	switch value := value.(type) {
	case string:
		return formulaStart.ReplaceAllString(value, "$1'$2")
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 64)
	case *float64:
		if value == nil {
			return ""
		}
		return cell(*value)
	}
	return fmt.Sprint(value)
}

// estimateCells has a mean and its interval, or three blanks.
func estimateCells(e *results.Estimate) []any {
	if e == nil {
		return []any{"", "", ""}
	}
	return []any{e.Mean, e.Low, e.High}
}
