package stimuli

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestKanizsaFiguresHaveTheirAreasAndOnlyOutlinesJoinTheDiscs(t *testing.T) {
	for _, k := range []Kanizsa{DefaultKanizsa(224), {Size: 150, Side: 0.4, Support: 0.35, Angle: 20}} {
		disc := math.Pi * math.Pow(k.Support*k.Side*float64(k.Size)/2, 2)
		for _, figure := range k.Figures() {
			ink, between, inward := 0.0, 0.0, 0.0
			for at, level := range figure.Picture.Pixels {
				ink += float64(level) / 255
				inward += float64(level) / 255 * math.Hypot(float64(at%k.Size)+0.5-float64(k.Size)/2, float64(at/k.Size)+0.5-float64(k.Size)/2)
			}
			for _, at := range figure.Between {
				between += float64(figure.Picture.Pixels[at]) / 255 / float64(len(figure.Between))
			}
			// The notches add up to half a disc in a triangle, and to a whole one in a square.
			want := disc * map[string]float64{"triangle": 2.5, "square": 3}[figure.Shape]
			corner := k.Side * float64(k.Size) / map[string]float64{"triangle": math.Sqrt(3), "square": math.Sqrt2}[figure.Shape]
			switch {
			case figure.Kind == Outlined && between < 0.8:
				t.Errorf("%s has %.2f between its discs", figure.Name(), between)
			case figure.Kind != Outlined && (between != 0 || math.Abs(ink/want-1) > 0.002):
				t.Errorf("%s has an area of %.1f, not %.1f, and %.2f between its discs", figure.Name(), ink, want, between)
			case figure.Kind != Outlined && (inward/ink > corner) != (figure.Kind == Illusory):
				t.Errorf("the notches of %s face the wrong way", figure.Name())
			}
		}
	}
}

func TestKanizsaFiguresThatWouldNotFitAreRefused(t *testing.T) {
	for _, k := range []Kanizsa{{Size: 224, Side: 0.7, Support: 0.6}, {Size: 224, Side: 0.5, Support: 1}, {Size: 224, Side: math.Inf(1), Support: 0.5}, {Side: 0.5, Support: 0.5}} {
		if !ports.IsBadInput(k.Check()) {
			t.Errorf("%+v", k)
		}
	}
}
