package wire

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

const (
	maxBatch = 1 << 16
	// spareWarnings are allowed beside warningsPerExample, since the host keeps them all.
	spareWarnings, warningsPerExample = 10_000, 10
	maxScalars                        = 100
)

// tally holds a generator's calls to what the host can grant.
type tally struct{ warnings int }

func (t *tally) check(call *wirev1.GeneratorCall, job ports.GeneratorJob) error {
	if examples := call.GetExamples(); examples != nil {
		size := float64(examples.GetSize())
		bytes := size*size*float64(min(max(examples.GetChannels(), 1), 3)) + messageBytes
		for _, layer := range job.Layers {
			bytes += 4 * float64(layer.Units())
		}
		if count := len(examples.GetIndices()); bytes*float64(count) > MaxRequestBytes {
			return fmt.Errorf("asked for %d examples at once, and a reply has at most %d bytes", count, MaxRequestBytes)
		}
	}
	if batch, asked := call.GetCall().(*wirev1.GeneratorCall_Backbone); asked && (batch.Backbone < 1 || batch.Backbone > maxBatch) {
		return fmt.Errorf("asked for the backbone with a batch of %d, which must be from 1 to %d", batch.Backbone, maxBatch)
	}
	report := call.GetReport()
	if report.GetWarning() != "" {
		// Too many are no reason to lose a day's training.
		if t.warnings++; t.warnings == spareWarnings+warningsPerExample*job.Count {
			report.Warning, report.Example = "the generator's further warnings are left out", -1
		} else if t.warnings > spareWarnings+warningsPerExample*job.Count {
			report.Warning = ""
		}
	}
	if count := len(report.GetScalars()); count > maxScalars {
		return fmt.Errorf("reported %d scalars, and the limit is %d", count, maxScalars)
	}
	return nil
}
