// Package paper holds what the ICPNet paper reports, and finds the part of it that belongs beside a run.
package paper

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The sources of the scores.
const (
	Citation = "Zhang, Yang, Zhang, You, Yan and Li, “A biological vision inspired framework for machine perception " +
		"of abutting grating illusory contours”"
	PeopleCitation = "Fan and Zeng, “Challenging deep learning models with image distortion based on the abutting grating illusion”, " +
		"Patterns 4(3), 2023, as quoted in Table 6 of the ICPNet paper."
)

// The paper's data sets, as results.Data.Published names them.
const (
	MNIST   = "MNIST"
	Fashion = "Fashion-MNIST"
)

const people = "People"

//go:embed scores.tsv
var scoresFile string

// column is one of a table in the paper. The zero column has no scores.
type column struct {
	data, model, source string
	// deleted is the share of the lines that were deleted.
	deleted float64
	// accuracies is keyed by "clean" or as in "4_hor".
	accuracies map[string]float64
}

var columns = sync.OnceValue(func() (all []column) {
	const firstScore = 4
	var header []string
	for line := range strings.Lines(scoresFile) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		switch {
		case strings.HasPrefix(line, "#"):
		case header == nil:
			header = cells
		default:
			c := column{data: cells[0], model: cells[1], source: cells[2], accuracies: map[string]float64{}}
			c.deleted, _ = strconv.ParseFloat(cells[3], 64)
			for i := firstScore; i < len(cells); i++ {
				if percent, err := strconv.ParseFloat(cells[i], 64); err == nil {
					c.accuracies[header[i]] = math.Round(100*percent) / 1e4
				}
			}
			all = append(all, c)
		}
	}
	return all
})

func find(data, model string, deleted float64) column {
	for _, c := range columns() {
		if c.data == data && c.model == model && c.deleted == deleted {
			return c
		}
	}
	return column{}
}

func (c column) at(key string) *float64 {
	if accuracy, ok := c.accuracies[key]; ok {
		return &accuracy
	}
	return nil
}

func (c column) on(interval float64, direction string) *float64 {
	return c.at(fmt.Sprint(interval, "_", direction))
}

// Rank orders models as the paper's tables do. One that is in none of them comes last.
func Rank(model string) int {
	if at := slices.IndexFunc(columns(), func(c column) bool { return c.model == model }); at >= 0 {
		return at
	}
	return len(columns())
}
