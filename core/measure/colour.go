package measure

import (
	"math"
	"sync"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
)

// Colour holds the coefficients of a picture's redness, in two regressions with no intercept.
type Colour struct {
	// Surface and Stimulus are those of the expected surface and of the stimulus, fitted together.
	Surface  float64 `json:"beta_surface"`
	Stimulus float64 `json:"beta_stimulus"`
	// Alone is that of the expected surface by itself.
	Alone float64 `json:"beta_surface_alone"`
}

// regressors are two maps of redness, with their products.
type regressors struct {
	surface, stimulus               []uint8
	surfaces, stimuli, acrossTheTwo float64
}

var regressorsOf = func() map[string]func() regressors {
	all := map[string]func() regressors{}
	for _, s := range illusion.All() {
		all[s.Name] = sync.OnceValue(func() regressors {
			surface, stimulus := redness(s.Surface(Size)), redness(s.Draw(Size))
			return regressors{surface, stimulus, dot(surface, surface), dot(stimulus, stimulus), dot(surface, stimulus)}
		})
	}
	return all
}()

// Regressor names the stimulus whose redness is fitted to the pictures of another. It is the same one
// for an illusion and its control. The rest take their illusion, since their own redness is either
// nothing or the surface itself.
func Regressor(s illusion.Stimulus) string {
	if s.Role == illusion.Control {
		return s.Name
	}
	return s.Illusion
}

// ColourOf measures a picture of a colour stimulus.
func ColourOf(p picture.Picture, s illusion.Stimulus) Colour {
	return regressorsOf[Regressor(s)]().fit(redness(p.ResizeArea(Size, Size)))
}

func (r regressors) fit(red []uint8) Colour {
	onSurface, onStimulus := dot(red, r.surface), dot(red, r.stimulus)
	// The conversions forbid fused products, so that the stimulus itself gets exactly 0 on any processor.
	cross := func(a, b, c, d float64) float64 { return float64(a*b) - float64(c*d) }
	determinant := cross(r.surfaces, r.stimuli, r.acrossTheTwo, r.acrossTheTwo)
	return Colour{
		Surface:  cross(onSurface, r.stimuli, onStimulus, r.acrossTheTwo) / determinant,
		Stimulus: cross(onStimulus, r.surfaces, onSurface, r.acrossTheTwo) / determinant,
		Alone:    onSurface / r.surfaces,
	}
}

func dot(a, b []uint8) float64 {
	var sum int64
	for i, value := range b[:len(a)] {
		sum += int64(a[i]) * int64(value)
	}
	return float64(sum)
}

// OpenCV's 8-bit HSV divides by multiplying with reciprocals in fixed point.
const fractionBits = 12

var saturationOver, hueOver = reciprocals(255), reciprocals(30)

func reciprocals(numerator float64) (table [256]int32) {
	for i := 1; i < len(table); i++ {
		table[i] = int32(math.RoundToEven(numerator * (1 << fractionBits) / float64(i)))
	}
	return table
}

// redness is OpenCV's 8-bit saturation where its 8-bit hue is from 160 round to 10, and else 0.
func redness(p picture.Picture) []uint8 {
	const half = 1 << (fractionBits - 1)
	red := make([]uint8, p.Width*p.Height)
	if p.Channels == 1 {
		return red
	}
	for i := range red {
		rgb := p.Pixels[3*i:][:3]
		r, g, b := rgb[0], rgb[1], rgb[2]
		// If green or blue is the strongest, the hue is from 30 to 150.
		if r >= max(g, b) {
			spread := r - min(g, b)
			if hue := ((int32(g)-int32(b))*hueOver[spread] + half) >> fractionBits; hue >= 160-180 && hue <= 10 {
				red[i] = uint8((int32(spread)*saturationOver[r] + half) >> fractionBits)
			}
		}
	}
	return red
}
