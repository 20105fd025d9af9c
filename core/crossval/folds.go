// Package crossval divides samples into folds, and chooses a decoder's options by them.
package crossval

import (
	"math/rand/v2"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// What a fold keeps together.
const (
	ByStimulus = "stimulus"
	ByRun      = "run"
)

// Fold lists samples in rising order.
type Fold struct{ Training, Test []int }

// Folds deals the groups of samples into at most count folds, in an order drawn from the seed. The
// samples of a group stay together, and each sample is tested once.
func Folds[Group comparable](groups []Group, count int, seed uint64) ([]Fold, error) {
	numbers, distinct := lists.Number(groups)
	if count < 2 || len(distinct) < 2 {
		return nil, ports.BadInput("cross-validation needs 2 or more folds, and as many stimuli or runs to deal into them, not %d and %d", count, len(distinct))
	}
	folds := make([]Fold, min(count, len(distinct)))
	turns := rand.New(rand.NewPCG(seed, 0)).Perm(len(distinct))
	for sample, group := range numbers {
		for f := range folds {
			if turns[group]%len(folds) == f {
				folds[f].Test = append(folds[f].Test, sample)
			} else {
				folds[f].Training = append(folds[f].Training, sample)
			}
		}
	}
	return folds, nil
}
