package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/wording"
)

//go:embed page
var pageFiles embed.FS

var pageTemplate = template.Must(template.New("report.html").Funcs(template.FuncMap{
	"percent": func(fraction float64) string { return fmt.Sprintf("%.1f", 100*fraction) },
	"signed": func(fraction float64) string {
		return strings.Replace(fmt.Sprintf("%+.1f", 100*fraction), "-", "−", 1)
	},
	// The paper's scores keep the digits that it prints.
	"printed":  func(fraction float64) string { return fmt.Sprintf("%.2f", 100*fraction) },
	"strength": func(value float64) string { return fmt.Sprintf("%.3f", value) },
	"count":    count,
	"options":  wording.Options,
	"png":      dataURI,
	"share":    func(part, whole int) float64 { return float64(part) / float64(max(1, whole)) },
}).ParseFS(pageFiles, "page/*"))

func asPage(name, layout string, view any) document {
	return document{name, func() ([]byte, error) {
		var rendered bytes.Buffer
		err := pageTemplate.ExecuteTemplate(&rendered, layout, view)
		return rendered.Bytes(), err
	}}
}

// page is what a run's template reads. Its methods give the parts that need arithmetic.
type page struct {
	results.Run
	Config string
	Scores scores
	// Kanizsa has those figures, which are not among the samples here.
	Kanizsa []results.Sample
}

func newPage(run results.Run, config string) page {
	p := page{Run: run, Config: config, Scores: scoresOf(run)}
	p.Samples = nil
	for _, sample := range run.Samples {
		if sample.Form == results.AsKanizsa {
			p.Kanizsa = append(p.Kanizsa, sample)
		} else {
			p.Samples = append(p.Samples, sample)
		}
	}
	return p
}

// PixelRules suits the model's size.
func (p page) PixelRules() template.CSS { return pixelRules(p.Model.Size) }

// Chance is the accuracy of a guess.
func (p page) Chance() float64 { return p.Scores.chance() }

// ScaledDown says how the run is smaller than the paper's, if it is.
func (p page) ScaledDown() string { return paper.ScaledDown(p.Run) }

// HasExplanations reports whether the samples come with Grad-CAM.
func (p page) HasExplanations() bool { return len(p.Samples) > 0 && len(p.Samples[0].Explanations) > 0 }

// HasEdges reports whether the samples come with edge maps.
func (p page) HasEdges() bool {
	return slices.ContainsFunc(p.Samples, func(s results.Sample) bool { return s.Edges != nil })
}

// firstSamples fills two rows of the page.
const firstSamples = 6

// FirstSamples are in plain view, and MoreSamples are folded away.
func (p page) FirstSamples() []results.Sample { return p.Samples[:min(firstSamples, len(p.Samples))] }
func (p page) MoreSamples() []results.Sample  { return p.Samples[len(p.FirstSamples()):] }

// PaperMean is nil unless the paper has every condition.
func (p page) PaperMean() *float64 { return p.Scores.Mean(compare.Gratings).Paper }

// humanComparison sets people beside the model on the same conditions.
type humanComparison struct {
	Conditions    int
	People, Model float64
}

// Human is nil if people were tested in no condition.
func (p page) Human() *humanComparison {
	tested := slices.DeleteFunc(p.Scores.conditions(), func(s compare.Score) bool { return s.People == nil })
	if len(tested) == 0 {
		return nil
	}
	return &humanComparison{len(tested), average(tested, people).Y, average(tested, published).Y}
}

// count groups a number's digits in threes.
func count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func capitalise(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
