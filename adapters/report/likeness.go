package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/wording"
)

func likenessTables(found []likeness.Comparison) []table {
	if len(found) == 0 {
		return nil
	}
	header := func(own ...any) []any { return append([]any{"subject", "area", "design"}, own...) }
	scores := table{file: "likeness.csv", header: header("route", "source", "trials", "correlation", "low", "high", "identification", "identification_low", "identification_high")}
	leads := table{file: "likeness-leads.csv", header: header("route", "rival_route", "rival_source", "correlation", "low", "high", "identification", "identification_low", "identification_high")}
	trials := table{file: "likeness-trials.csv", header: header("route", "source", "trial", "correlation")}
	tried := table{file: "likeness-tuning.csv", header: header("fold", "route", "generator", "decoder", "rescale", "options", "correlation", "best", "chosen")}
	for _, c := range found {
		add := func(to *table, cells []any, estimates ...results.Estimate) {
			row := slices.Concat([]any{c.Subject, c.Area, c.Design}, cells)
			for _, e := range estimates {
				row = append(row, estimateCells(&e)...)
			}
			to.rows = append(to.rows, row)
		}
		for _, s := range c.Scores {
			add(&scores, []any{s.Route, s.Source, len(c.Trials)}, s.Correlation, s.Identification)
			for _, lead := range s.Leads {
				add(&leads, []any{s.Route, lead.Over.Route, lead.Over.Source}, lead.Correlation, lead.Identification)
			}
			for i, r := range s.Correlations {
				add(&trials, []any{s.Route, s.Source, c.Trials[i], r})
			}
		}
		for _, t := range c.Tried {
			add(&tried, []any{t.Fold, t.Route, t.Generator, wording.Options(t.Decoder), t.Rescale, wording.Options(t.Options), t.Correlation, t.Best, t.Chosen})
		}
	}
	return []table{scores, leads, trials, tried}
}

// likenessSection is what the template reads of one comparison.
type likenessSection struct{ likeness.Comparison }

// LikenessSections is empty unless reconstructions were compared with their stimuli.
func (p reconstructionPage) LikenessSections() (sections []likenessSection) {
	for _, c := range p.Likeness {
		sections = append(sections, likenessSection{c})
	}
	return sections
}

// Named starts a row.
func (likenessSection) Named(e likeness.Entrant) string {
	if e.Route == likeness.Chosen || e.Route == likeness.Pixels {
		return capitalise(e.Words())
	}
	return e.Words()
}

// Routes has the scores of each, the chosen generator's first.
func (s likenessSection) Routes() (routes [][]likeness.Score) {
	for i, score := range s.Scores {
		if i == 0 || score.Route != s.Scores[i-1].Route {
			routes = append(routes, nil)
		}
		routes[len(routes)-1] = append(routes[len(routes)-1], score)
	}
	return routes
}

// Winners has each fold's best candidate of each route.
func (s likenessSection) Winners() []likeness.Try {
	return slices.DeleteFunc(slices.Clone(s.Tried), func(t likeness.Try) bool { return !t.Best })
}

// Settings words all but the generator.
func (likenessSection) Settings(t likeness.Try) string {
	words := []string{wording.Options(t.Decoder), "", wording.Options(t.Options)}
	if t.Rescale != "" {
		words[1] = fmt.Sprint("rescale ", t.Rescale)
	}
	return strings.Join(slices.DeleteFunc(words, func(part string) bool { return part == "" }), "; ")
}

// Candidates counts the settings among which each fold chose.
func (s likenessSection) Candidates() int { return len(s.Tried) / s.Folds }
