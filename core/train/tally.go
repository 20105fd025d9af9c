package train

import (
	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/results"
)

// tally sums the outcomes of consecutive steps, weighted by their pictures.
type tally struct {
	pictures, correct int
	loss              float64
	losses            map[string]float64
}

func (t *tally) add(batch *Batch, outcome Outcome) {
	if t.losses == nil {
		t.losses = map[string]float64{}
	}
	count := len(batch.Classes)
	t.pictures += count
	t.loss += outcome.Loss * float64(count)
	for name, loss := range outcome.Losses {
		t.losses[name] += loss * float64(count)
	}
	for i, class := range batch.Classes {
		if benchmark.Answer(outcome.Logits.Row(i)) == int(class) {
			t.correct++
		}
	}
}

// take returns the means, and starts again.
func (t *tally) take(step int, rate float64) results.Stretch {
	count := float64(t.pictures)
	stretch := results.Stretch{Step: step, Rate: rate, Loss: t.loss / count, Losses: t.losses, Accuracy: float64(t.correct) / count}
	for name := range stretch.Losses {
		stretch.Losses[name] /= count
	}
	*t = tally{}
	return stretch
}
