package heatmap

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

func TestEnlargementIsPyTorchs(t *testing.T) {
	// F.interpolate(torch.tensor([[[[0, 8, 2], [4, 0, 6.]]]]), (3, 5), mode="bilinear")
	want := []float64{0, 3.2, 8, 4.4, 2, 2, 2.8, 4, 4, 4, 4, 2.4, 0, 3.6, 6}
	got := enlarge([]float32{0, 8, 2, 4, 0, 6}, 3, 2, 5, 3)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Error(got)
	}
}

func TestThePeakIsRedAndABlankMapIsBlue(t *testing.T) {
	maps := ports.Array{Shape: []int{2, 1, 2}, Values: []float32{0, 1e-30, 0, 0}}
	black, blue, red := picture.New(2, 1, 1), []uint8{0, 0, 77}, []uint8{77, 0, 0}
	if got := Overlay(black, maps, 0).Pixels; !bytes.Equal(got, slices.Concat(blue, red)) {
		t.Error(got)
	}
	if got := Overlay(black, maps, 1).Pixels; !bytes.Equal(got, slices.Concat(blue, blue)) {
		t.Error(got)
	}
}
