package illusion

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/picture"
)

// The unit analysis turns its line in steps, through half a turn.
const (
	Orientations    = 12
	OrientationStep = 180 / Orientations
)

// ringSpacing is that of the 19 inducers: 1.2° of visual angle.
const ringSpacing = 76.8

// Rings are concentric black circles on grey.
type Rings struct{ picture.Picture }

// NewRings draws circles whose radii are a phase, from 0 to 1, more than a whole number of spacings.
func NewRings(size int, phase float64) Rings {
	p, pixel := picture.New(size, size, 1), PublishedSize/float64(size)
	for i := range p.Pixels {
		x, y := place(i%size, pixel), place(i/size, pixel)
		cycles := math.Sqrt(x*x+y*y)/ringSpacing - phase
		p.Pixels[i] = inked(covered((cycles-max(math.Round(cycles), 0))*ringSpacing, pixel))
	}
	return Rings{p}
}

// Abut shows these rings on one side of a diameter, and others on the other. Line draws the diameter.
func (r Rings) Abut(others Rings, degrees int, line bool) picture.Picture {
	size := r.Width
	p, pixel := picture.New(size, size, 1), PublishedSize/float64(size)
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	for row := range size {
		for column := range size {
			i, past := row*size+column, place(column, pixel)*sin+place(row, pixel)*cos
			switch {
			case past > pixel+lineWidth:
				p.Pixels[i] = others.Pixels[i]
			case past < -pixel-lineWidth:
				p.Pixels[i] = r.Pixels[i]
			default:
				beyond := min(max(past/pixel+0.5, 0), 1)
				level := float64(r.Pixels[i])*(1-beyond) + float64(others.Pixels[i])*beyond
				if line {
					level *= 1 - covered(past, pixel)
				}
				p.Pixels[i] = uint8(level + 0.5)
			}
		}
	}
	return p
}

// Tint is a red or a grey, by its intensity as a share of the background's and its HSI saturation.
// In these terms the published reds have an intensity of about 0.3, and the saturations in their names.
type Tint struct{ Intensity, Saturation float64 }

// Tints lists those of the unit analysis. Each intensity's grey comes before its reds.
func Tints() (all []Tint) {
	for _, intensity := range []float64{0.3, 0.5, 1} {
		for _, saturation := range []float64{0, 0.3, 0.7, 1} {
			all = append(all, Tint{intensity, saturation})
		}
	}
	return all
}

func (t Tint) rgb() rgb {
	mean := background * t.Intensity
	rest := uint8(math.Round(mean * (1 - t.Saturation)))
	return rgb{uint8(min(math.Round(mean*(1+2*t.Saturation)), 255)), rest, rest}
}

// Tinted draws a colour stimulus's positive control with its surface in another colour.
func (s Stimulus) Tinted(size int, tint Tint) picture.Picture {
	positive, _ := InName(s.Positive)
	layers := slices.Clone(positive.scene)
	layers[len(layers)-1].colour = tint.rgb()
	return layers.draw(size)
}

// Pattern is a picture of the unit analysis.
type Pattern struct {
	// Name is fit for a file.
	Name string
	Draw func(size int) picture.Picture
}

// Patterns lists all the uniform surfaces, and the concentric patterns for one pair of phases.
func Patterns() (all []Pattern) {
	phases := [2]float64{0.25, 0.75}
	for degrees := 0; degrees < 180; degrees += OrientationStep {
		for first := range phases {
			add := func(kind string, second int, line bool) {
				all = append(all, Pattern{fmt.Sprintf("concentric_%s_%03d_phase%d", kind, degrees, first+1), func(size int) picture.Picture {
					return NewRings(size, phases[first]).Abut(NewRings(size, phases[second]), degrees, line)
				}})
			}
			add("unbroken", first, true)
			add(Illusion, 1-first, false)
			add(Positive, 1-first, true)
		}
	}
	for _, s := range ColourIllusions() {
		for _, tint := range Tints() {
			name := fmt.Sprintf("uniform_%s_lum%03.0f_sat%03.0f", s.Configuration, 100*tint.Intensity, 100*tint.Saturation)
			all = append(all, Pattern{name, func(size int) picture.Picture { return s.Tinted(size, tint) }})
		}
	}
	return all
}

// ColourIllusions lists the four Ehrenstein illusions and Varin's.
func ColourIllusions() []Stimulus {
	return slices.DeleteFunc(All(), func(s Stimulus) bool { return s.Family == Lines || s.Role != Illusion })
}
