package benchmark

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
)

// simulated scores the offsets of an observer that is right with some probability, less on every third picture.
func simulated(random *rand.Rand, pictures int, accuracy func(stimuli.Grating) float64) results.Offsets {
	controls := stimuli.Controls{Offsets: stimuli.Conditions()}
	s := Sheet{results.Sheet{Pictures: make([]results.Shown, pictures)}, 3}
	var chances []float64
	for _, grating := range controls.Gratings() {
		s.Forms, chances = append(s.Forms, formOf(grating)), append(chances, accuracy(grating))
	}
	s.Responses = make([]results.Response, pictures*len(chances))
	for index := range pictures {
		for form, chance := range chances {
			if s.Row(index)[form].Rank = 2; random.Float64() < chance+[]float64{0.05, 0.05, -0.1}[index%3] {
				s.Row(index)[form].Rank = 1
			}
		}
	}
	return *s.Controls(controls).Offsets
}

func TestNoiseAloneRaisesNoAlarmThoughItsWorstOffsetIsLow(t *testing.T) {
	const trials = 200
	random, detected, spread, drop := rand.New(rand.NewPCG(1, 2)), 0, 0.0, 0.0
	for trial := range trials {
		o := simulated(random, []int{2, 9, 40, 100}[trial%4], func(g stimuli.Grating) float64 { return 0.5 + g.Interval/40 })
		if spread, drop = spread+o.Dependence.Spread.Mean/trials, drop+(o.Mean.Mean-o.Worst.Mean)/trials; o.Dependence.Detected {
			detected++
		}
	}
	t.Logf("%d of %d detected; the worst offset is %.3f below the mean, and the spread is %.4f", detected, trials, drop, spread)
	if detected > trials/20 || math.Abs(spread) > 0.015 || drop < 0.1 {
		t.Fail()
	}
}

func TestAPlantedDependenceIsFoundAtItsSize(t *testing.T) {
	for _, c := range []struct {
		pictures int
		only     string
		loss     float64
		matters  bool
		words    string
	}{
		{300, "", 0.1, true, "depends on the offset"},
		{300, "ag_i10_ul", 0.4, true, "in ag_i10_ul"},
		{20000, "", 0.012, false, "detectable but small"},
	} {
		o := simulated(rand.New(rand.NewPCG(3, 4)), c.pictures, func(g stimuli.Grating) float64 {
			if g.Offset == 3 && (c.only == "" || c.only == g.Name()) {
				return 0.9 - c.loss
			}
			return 0.9
		})
		d, size := o.Dependence, o.Dependence.Spread
		if c.only != "" {
			size = d.Largest
		}
		if !d.Detected || d.Matters != c.matters || !strings.Contains(d.Sentence, c.words) || size.Low > c.loss || size.High < 0.9*c.loss || o.Lowest.Offset != 3 {
			t.Errorf("%+v gives %+v", c, d)
		}
	}
}
