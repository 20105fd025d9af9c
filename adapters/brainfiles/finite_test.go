package brainfiles

import (
	"math"
	"slices"
	"testing"
)

func TestAFaultIsFoundAnywhereAndAnOverflowingSumIsNone(t *testing.T) {
	const length = 21
	if at := firstNotFinite(slices.Repeat([]float32{math.MaxFloat32}, length)); at >= 0 {
		t.Errorf("finite values have a fault at %d", at)
	}
	for want := range length {
		values := make([]float64, length)
		values[want] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[want%3]
		if got := firstNotFinite(values); got != want {
			t.Errorf("a fault at %d is found at %d", want, got)
		}
	}
}

func TestPartsCoverEachRowOnce(t *testing.T) {
	const rows, width = 51, 5000
	numbers, into := make([]int, rows), make([]float32, rows*width)
	for i := range numbers {
		numbers[i] = i + 1
	}
	must(0, inParts(t.Context(), numbers, into, func(rows []int, into []float32) error {
		for i := range into {
			into[i] += float32(rows[i/width])
		}
		return nil
	}))
	for i, value := range into {
		if value != float32(i/width+1) {
			t.Fatalf("value %d is %v", i, value)
		}
	}
}
