package train

import (
	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/results"
)

// tally sums the outcomes of consecutive steps, weighted by their pictures.
type tally struct {
	Pictures, Correct int
	Loss              float64
	Losses            map[string]float64
}

func (t *tally) add(batch *Batch, outcome Outcome) {
	if t.Losses == nil {
		t.Losses = map[string]float64{}
	}
	count := len(batch.Classes)
	t.Pictures += count
	t.Loss += outcome.Loss * float64(count)
	for name, loss := range outcome.Losses {
		t.Losses[name] += loss * float64(count)
	}
	for i, class := range batch.Classes {
		if benchmark.Answer(outcome.Logits.Row(i)) == int(class) {
			t.Correct++
		}
	}
}

// take returns the means, and starts again.
func (t *tally) take(step int, rate float64) results.Stretch {
	count := float64(t.Pictures)
	stretch := results.Stretch{Step: step, Rate: rate, Loss: t.Loss / count, Losses: t.Losses, Accuracy: float64(t.Correct) / count}
	for name := range stretch.Losses {
		stretch.Losses[name] /= count
	}
	*t = tally{}
	return stretch
}
