package likeness

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// picturedTrials fill one row of the report.
const picturedTrials = 10

// correlations has that of each trial's picture with its stimulus.
func (c *contest) correlations(levels ports.Array, trials []int) []float64 {
	each := make([]float64, len(trials))
	for i, stimulus := range c.stimuli(trials) {
		each[i] = fidelity.Correlation(levels.Row(i), c.targets[pixelLayer].Row(stimulus))
	}
	return each
}

func (c *contest) meanCorrelation(levels ports.Array, trials []int) float64 {
	return stat.Mean(c.correlations(levels, trials), nil)
}

// score takes each entrant's levels, by trial.
func (c *contest) score(found *Comparison, made map[Entrant]map[int][]float32) error {
	trials := slices.Sorted(maps.Keys(made[Entrant{Pixels, Decoded}]))
	shown, stimuli := lists.Number(c.stimuli(trials))
	if found.Trials, found.Stimuli = c.names(trials), len(stimuli); len(stimuli) < 2 {
		return ports.BadInput("the scores need 2 or more different test stimuli")
	}
	truth, pictured := crossval.Rows(c.targets[pixelLayer], stimuli), lists.Spread(len(trials), picturedTrials)
	found.Pictured = c.canvas.pictures(crossval.Rows(truth, lists.Pick(shown, pictured)).Values)
	zeros := make([]float32, truth.Shape[1])
	unscaled := slices.Repeat([]fidelity.Scale{{Mean: zeros, Deviation: zeros}}, len(trials))

	correlation, identification := map[Entrant]fidelity.Value{}, map[Entrant]fidelity.Value{}
	for _, entrant := range c.entrants(made) {
		levels := ports.Array{Shape: []int{len(trials), truth.Shape[1]}}
		for _, trial := range trials {
			levels.Values = append(levels.Values, made[entrant][trial]...)
		}
		scorer, each := fidelity.NewScorer(shown, len(stimuli)), c.correlations(levels, trials)
		scorer.Add(levels, truth, unscaled)
		correlation[entrant], identification[entrant] = fidelity.MeanCorrelation(each, shown, len(stimuli)), scorer.Scores()[fidelity.Identification]
		found.Scores = append(found.Scores, Score{
			Entrant: entrant, Correlation: *correlation[entrant].Estimate(), Identification: *identification[entrant].Estimate(),
			Correlations: each, Pictured: c.canvas.pictures(crossval.Rows(levels, pictured).Values),
		})
	}
	for i, own := range found.Scores {
		if own.Route == Pixels || own.Source != Decoded {
			continue
		}
		for _, rival := range []Entrant{{Pixels, Decoded}, {Pixels, ClassMean}, {own.Route, Shuffled}, {own.Route, TrainingMean}} {
			if made[rival] != nil {
				found.Scores[i].Leads = append(found.Scores[i].Leads, Lead{
					rival, *correlation[own.Entrant].Lead(correlation[rival]).Estimate(), *identification[own.Entrant].Lead(identification[rival]).Estimate(),
				})
			}
		}
	}
	found.Verdicts = found.verdicts()
	return nil
}

// entrants lists those that have pictures, in the order of a report.
func (c *contest) entrants(made map[Entrant]map[int][]float32) (entrants []Entrant) {
	routes := c.routes()
	for _, route := range slices.Concat([]Route{Chosen, Pixels}, routes[:len(routes)-1]) {
		for _, source := range c.sources() {
			if entrant := (Entrant{route, source}); made[entrant] != nil {
				entrants = append(entrants, entrant)
			}
		}
	}
	return entrants
}
