package compare

import (
	"math"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/results"
)

// madeUp has an invented score out of 100.
func madeUp(folder string, seed uint64, size, correct int, warnings ...string) Stored {
	return Stored{Folder: folder, Run: results.Run{
		Name: "trial", Seed: seed, Model: results.Model{Size: size}, Data: results.Data{Test: 100}, Clean: results.NewScore(correct, 100), Warnings: warnings,
	}}
}

func TestSeedsArePooledAndEachCountsOnce(t *testing.T) {
	c := New([]Stored{madeUp("a", 1, 32, 50, "All."), madeUp("b", 2, 32, 60, "All.", "One."), madeUp("c", 3, 32, 64, "All."), madeUp("d", 3, 32, 64)}, nil)
	got := c.Settings[0].Find(Key{Measure: Clean}).Accuracy
	// From scipy.stats.t.interval(0.95, 2, mean, sem) and numpy.std(ddof=1).
	if miss := math.Abs(got.Mean-0.58) + math.Abs(*got.Deviation-0.0721110255) + math.Abs(got.Low-0.4008662821) + math.Abs(got.High-0.7591337179); miss > 1e-8 {
		t.Errorf("%+v", got)
	}
	if len(c.Settings) != 1 || strings.Join(c.Warnings, " ") != "d is left out: it has the setting and the seed of c. All. Seed 2: One." {
		t.Errorf("%q and %q", c.Warnings, c.Settings[0].Warnings)
	}
}

func TestRunsThatDifferAreKeptApartAndSaidToBe(t *testing.T) {
	rate := madeUp("y/b", 1, 64, 50)
	rate.Config.Training.Optimizer.Rate = 1
	c := New([]Stored{madeUp("x/a", 1, 32, 50), madeUp("x/b", 2, 64, 50), rate}, nil)
	if len(c.Settings) != 3 || len(c.Warnings) != 1 || !strings.HasSuffix(c.Warnings[0], "differ in their size: 32 px (a); 64 px (x/b, y/b).") {
		t.Errorf("%+v", c)
	}
	if one := c.Settings[0].Scores[0].Accuracy; one.Deviation != nil || one.Low != results.NewScore(50, 100).Low {
		t.Errorf("%+v", one)
	}
}

func TestOneCheckpointIsOneSeed(t *testing.T) {
	runs := []Stored{madeUp("a", 1, 32, 20), madeUp("b", 2, 32, 20)}
	runs[0].Config.Weights, runs[1].Config.Weights = "w", "w"
	c := New(runs, nil)
	if len(c.Settings[0].Seeds) != 1 || c.Settings[0].Scores[0].Accuracy.Deviation != nil || !strings.Contains(c.Warnings[0], "the weights of a") {
		t.Errorf("%+v", c)
	}
}
