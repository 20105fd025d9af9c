package crossval

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Grid has the values to try for each of some options.
type Grid map[string][]any

// Add takes an option's values as a command line gives them.
func (g Grid) Add(option string, values []string) {
	g[option] = []any{}
	for _, value := range values {
		g[option] = append(g[option], strings.TrimSpace(value))
	}
}

// mostCandidates is far above a useful grid.
const mostCandidates = 1000

// Combinations lists every combination of the grid's values with the fixed options.
func (g Grid) Combinations(fixed ports.Options) ([]ports.Options, error) {
	candidates := []ports.Options{fixed}
	for _, name := range slices.Sorted(maps.Keys(g)) {
		if count := len(candidates) * len(g[name]); count == 0 || count > mostCandidates {
			return nil, ports.BadInput("with %d values of %s there are %d candidates to tune among, and there must be 1 to %d", len(g[name]), name, count, mostCandidates)
		}
		var finer []ports.Options
		for _, candidate := range candidates {
			for _, value := range g[name] {
				options := ports.Options{}
				maps.Copy(options, candidate)
				options[name], finer = value, append(finer, options)
			}
		}
		candidates = finer
	}
	return candidates, nil
}

// Candidates are the Combinations, as the decoder resolves them.
func (g Grid) Candidates(ctx context.Context, plugins ports.Plugins, decoder string, fixed ports.Options) ([]ports.Options, error) {
	candidates, err := g.Combinations(fixed)
	if err != nil {
		return nil, err
	}
	for i, candidate := range candidates {
		if candidates[i], err = plugins.Resolve(ctx, ports.KindDecoder, decoder, candidate); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// Choice is the outcome of tuning one decoder.
type Choice struct {
	Chosen     ports.Options `json:"chosen"`
	Explained  float64       `json:"explained"`
	Candidates []Candidate   `json:"candidates"`
}

// Candidate is one setting of the options, with its score.
type Candidate struct {
	Options ports.Options `json:"options"`
	// Explained is 1 less the squared error on held-out samples over that of their folds' training mean.
	Explained float64 `json:"explained"`
}

// AtEdge words each numeric option whose chosen value is the highest or lowest of three or more.
func (c Choice) AtEdge() (edges []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Chosen)) {
		chosen, isFloat := c.Chosen[name].(float64)
		var tried []float64
		for _, candidate := range c.Candidates {
			if value, ok := candidate.Options[name].(float64); ok && !slices.Contains(tried, value) {
				tried = append(tried, value)
			}
		}
		if isFloat && len(tried) > 2 && (chosen == slices.Min(tried) || chosen == slices.Max(tried)) {
			edges = append(edges, fmt.Sprint(name, " ", chosen))
		}
	}
	return edges
}

// Search tunes the decoders of some areas within the training data. The decoder sees only a fold's
// own training samples, so its z-scoring and its choice of voxels are redone in each.
type Search struct {
	Decoder    ports.Decoder
	Candidates []ports.Options
	Brain      ports.Brain
	Areas      [][]int
	// Stimuli has the row in the targets of each of Rows, and Folds count in Rows.
	Rows, Stimuli []int
	Folds         []Fold
	// Advance is told of each fold.
	Advance func(folds int)
	// Parts keeps the folds that are finished, and may be nil.
	Parts ports.Parts
}

// Choose gives the choices by layer and area. Of equally good candidates it takes the first. It asks
// for each layer's targets, [stimuli, units], only for a fold that is not finished.
func (s Search) Choose(ctx context.Context, targets func() ([]ports.Array, error)) ([][]Choice, error) {
	var variants []ports.Variant
	for _, area := range s.Areas {
		for _, options := range s.Candidates {
			variants = append(variants, ports.Variant{Area: area, Options: options})
		}
	}
	errors, err := s.tryFolds(ctx, variants, targets)
	if err != nil {
		return nil, err
	}
	choices := make([][]Choice, len(errors))
	for l, layer := range errors {
		for area := range slices.Chunk(layer.Variants, len(s.Candidates)) {
			var choice Choice
			for i, options := range s.Candidates {
				candidate := Candidate{Options: options}
				if layer.Mean > 0 {
					candidate.Explained = 1 - area[i]/layer.Mean
				}
				if choice.Candidates = append(choice.Candidates, candidate); i == 0 || candidate.Explained > choice.Explained {
					choice.Chosen, choice.Explained = options, candidate.Explained
				}
			}
			choices[l] = append(choices[l], choice)
		}
	}
	return choices, nil
}

// squaredErrors are those of one layer, by the training mean and by each variant.
type squaredErrors struct {
	Mean     float64
	Variants []float64
}

func (s Search) tryFolds(ctx context.Context, variants []ports.Variant, targets func() ([]ports.Array, error)) ([]squaredErrors, error) {
	const key = "errors"
	var sums struct {
		Folds  int
		Layers []squaredErrors
	}
	if _, err := resume.Load(s.Parts, key, &sums); err != nil {
		return nil, err
	}
	for s.Advance(sums.Folds); sums.Folds < len(s.Folds); s.Advance(1) {
		layers, err := targets()
		if err != nil {
			return nil, err
		}
		for len(sums.Layers) < len(layers) {
			sums.Layers = append(sums.Layers, squaredErrors{Variants: make([]float64, len(variants))})
		}
		if err := s.try(ctx, s.Folds[sums.Folds], variants, layers, sums.Layers); err != nil {
			return nil, err
		}
		sums.Folds++
		if err := resume.Store(s.Parts, key, sums); err != nil {
			return nil, err
		}
	}
	return sums.Layers, nil
}

func (s Search) try(ctx context.Context, fold Fold, variants []ports.Variant, layers []ports.Array, errors []squaredErrors) error {
	stimuli, learnt := lists.Number(lists.Pick(s.Stimuli, fold.Training))
	units := 0
	for _, targets := range layers {
		units += targets.Shape[1]
	}
	session, err := decoding.Begin(ctx, s.Decoder, s.Brain, lists.Pick(s.Rows, fold.Training), lists.Distinct(s.Areas...), stimuli, units)
	if err != nil {
		return err
	}
	defer session.Close()
	activities := make([]*decoding.Activity, len(s.Areas))
	for a, area := range s.Areas {
		if activities[a], err = decoding.ReadActivity(ctx, s.Brain, decoding.Singly(lists.Pick(s.Rows, fold.Test)), area); err != nil {
			return err
		}
	}
	for l, targets := range layers {
		for units := range slices.Chunk(lists.Sequence(targets.Shape[1]), decoding.BlockUnits(variants)) {
			block := columnsOf(targets, units)
			training, truth := Rows(block, learnt), Rows(block, lists.Pick(s.Stimuli, fold.Test))
			fitted, err := session.Fit(ctx, training, variants)
			if err != nil {
				return err
			}
			mean, _ := Moments(training)
			errors[l].Mean += squaredError(slices.Repeat(mean, len(fold.Test)), truth.Values)
			for v, decoder := range fitted {
				errors[l].Variants[v] += squaredError(activities[v/len(s.Candidates)].Predict(decoder).Values, truth.Values)
			}
		}
	}
	return nil
}

func squaredError(predicted, truth []float32) (sum float64) {
	for i, value := range predicted {
		miss := float64(value) - float64(truth[i])
		sum += miss * miss
	}
	return sum
}

// MostTunedUnits is how many of a layer's units tuning looks at.
const MostTunedUnits = 1024

// SampleUnits gives a layer's targets for tuning: all of them, or a sample that is drawn from the
// seed. Read gives [stimuli, count], for the units from first on.
func SampleUnits(units int, seed uint64, read func(first, count int) (ports.Array, error)) (ports.Array, error) {
	if units <= MostTunedUnits {
		return read(0, units)
	}
	random, wanted := rand.New(rand.NewPCG(seed, 1)), MostTunedUnits
	var sample ports.Array
	for first := 0; first < units; first += MostTunedUnits {
		block, err := read(first, min(MostTunedUnits, units-first))
		if err != nil {
			return sample, err
		}
		if first == 0 {
			sample = ports.Array{Shape: []int{block.Shape[0], MostTunedUnits}, Values: make([]float32, block.Shape[0]*MostTunedUnits)}
		}
		for u := range block.Shape[1] {
			if random.IntN(units-first-u) >= wanted {
				continue
			}
			for row := range block.Shape[0] {
				sample.Row(row)[MostTunedUnits-wanted] = block.Row(row)[u]
			}
			wanted--
		}
	}
	return sample, nil
}
