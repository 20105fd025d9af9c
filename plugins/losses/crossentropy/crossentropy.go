// Package crossentropy is the usual loss of a classifier.
package crossentropy

import "github.com/percept-vision/percept/sdk"

// Plugin is the loss "cross-entropy".
var Plugin = sdk.Loss(
	sdk.Info{Name: "cross-entropy", Version: "1.0.0", Summary: "Negative log-probability of the true class"},
	struct{}{},
	build,
)

func build(batch *sdk.Batch, _ struct{}) *sdk.Node {
	logits, target := batch.Classes()
	classes := make([]float64, sdk.Channels(logits))
	for i := range classes {
		classes[i] = float64(i)
	}
	isTrue := target.Equal(batch.Constant(classes, 1, len(classes)))
	return logits.LogSoftmax(1).Mul(isTrue).Sum(1).Scale(-1)
}
