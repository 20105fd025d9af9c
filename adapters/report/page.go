package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/results"
)

//go:embed page
var pageFiles embed.FS

var pageTemplate = template.Must(template.New("report.html").Funcs(template.FuncMap{
	"percent": func(fraction float64) string { return fmt.Sprintf("%.1f", 100*fraction) },
	"signed": func(fraction float64) string {
		return strings.Replace(fmt.Sprintf("%+.1f", 100*fraction), "-", "−", 1)
	},
	"count": count,
	"png":   dataURI,
}).ParseFS(pageFiles, "page/*"))

// page is what the template reads. Its methods give the parts that need arithmetic.
type page struct {
	results.Run
	Config string
}

func (p page) render() ([]byte, error) {
	var rendered bytes.Buffer
	err := pageTemplate.Execute(&rendered, p)
	return rendered.Bytes(), err
}

// Chance is the accuracy of a guess.
func (p page) Chance() float64 { return 1 / float64(max(1, len(p.Data.Classes))) }

// HasEdges reports whether the samples come with edge maps.
func (p page) HasEdges() bool {
	return slices.ContainsFunc(p.Samples, func(s results.Sample) bool { return s.Edges != nil })
}

// firstSamples fills two rows of the page.
const firstSamples = 6

// FirstSamples are in plain view, and MoreSamples are folded away.
func (p page) FirstSamples() []results.Sample { return p.Samples[:min(firstSamples, len(p.Samples))] }
func (p page) MoreSamples() []results.Sample  { return p.Samples[len(p.FirstSamples()):] }

// PaperMean is over the conditions that have a figure from ICPNet's paper. It is nil if none has.
func (p page) PaperMean() *results.Estimate { return average(p.Gratings.Conditions, paper) }

// humanComparison sets people beside the model on the same conditions.
type humanComparison struct {
	Conditions    int
	People, Model float64
}

// Human is nil if people were tested in no condition.
func (p page) Human() *humanComparison {
	tested := slices.DeleteFunc(slices.Clone(p.Gratings.Conditions), func(c results.Condition) bool { return c.People == nil })
	if len(tested) == 0 {
		return nil
	}
	return &humanComparison{len(tested), average(tested, people).Mean, average(tested, published).Mean}
}

// count groups a number's digits in threes.
func count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
