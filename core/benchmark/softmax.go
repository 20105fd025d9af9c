package benchmark

import (
	"math"
	"slices"
)

// Softmax gives the probability of each class.
func Softmax(logits []float32) func(class int) float64 {
	peak, sum := sumExp(logits)
	return func(class int) float64 { return math.Exp(float64(logits[class])-peak) / sum }
}

// sumExp adds up the exponentials of the logits less their peak, so that none overflows.
func sumExp(logits []float32) (peak, sum float64) {
	peak = float64(slices.Max(logits))
	for _, logit := range logits {
		sum += math.Exp(float64(logit) - peak)
	}
	return peak, sum
}
