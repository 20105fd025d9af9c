package stimuli

import "math"

// field gives the phase at each point of a picture, with pixel centres at whole numbers and y downwards.
type field struct {
	// across is the unit vector in which the phase of straight lines grows.
	acrossX, acrossY float64
	// scale is the phase to a pixel: √2 for the published diagonals, whose phase is counted along a row.
	scale          float64
	radius, middle float64
}

func (g Grating) field(size int) field {
	f := field{scale: 1, radius: g.Radius, middle: float64(size-1) / 2}
	if g.Direction == UpperLeft || g.Direction == UpperRight {
		f.scale = math.Sqrt2
	}
	if steps, published := phaseSteps[g.Direction]; published {
		f.acrossX, f.acrossY = float64(steps[1])/f.scale, float64(steps[0])/f.scale
	} else {
		f.acrossX, f.acrossY = math.Sincos(g.Direction.Degrees() * math.Pi / 180)
	}
	return f
}

// phaseSteps holds the change of phase from one row, and from one column, to the next.
var phaseSteps = map[Direction][2]int{Horizontal: {1, 0}, Vertical: {0, 1}, UpperLeft: {-1, 1}, UpperRight: {1, 1}}

// span is at least the range of the phase over the picture.
func (f field) span() int {
	reach := math.Abs(f.acrossX) + math.Abs(f.acrossY)
	if f.radius != 0 {
		reach = math.Sqrt2
	}
	return int(math.Ceil(2*f.middle*reach*f.scale-1e-6)) + 1
}

// at gives a point's phase, the unit vector across the lines there, and their radius.
func (f field) at(x, y float64) (phase, acrossX, acrossY, radius float64) {
	if f.radius == 0 {
		return f.scale * (x*f.acrossX + y*f.acrossY), f.acrossX, f.acrossY, math.Inf(1)
	}
	x, y = x-f.middle-f.radius*f.acrossX, y-f.middle-f.radius*f.acrossY
	radius = math.Sqrt(x*x + y*y)
	phase = f.scale * (f.middle*(f.acrossX+f.acrossY) + f.radius - math.Copysign(radius, f.radius))
	if radius == 0 {
		return phase, f.acrossX, f.acrossY, 0
	}
	return phase, x / radius, y / radius, radius
}

// Within a pixel an arc is taken to be straight. Where its radius is under tight, that holds only of
// parts of the pixel, so many to a side.
const tight, parts = 24, 6

// cover is ring.cover for the pixel at a point. It may hand over one line several times.
func (f field) cover(r *ring, x, y float64, use func(line int, share float64)) {
	square := func(x, y, side float64) (footprint, float64) {
		phase, acrossX, acrossY, radius := f.at(x, y)
		a, b := side*f.scale*math.Abs(acrossX), side*f.scale*math.Abs(acrossY)
		return footprint{phase, max(a, b), min(a, b)}, radius
	}
	pixel, radius := square(x, y, 1)
	if radius >= tight {
		if f.radius == 0 && f.scale != 1 { // the published diagonals are staircases, blended along a row alone
			pixel = footprint{phase: math.Round(pixel.phase), long: 1}
		}
		r.cover(pixel, use)
		return
	}
	for i := range parts * parts {
		part, _ := square(x+(float64(i%parts)+0.5)/parts-0.5, y+(float64(i/parts)+0.5)/parts-0.5, 1.0/parts)
		r.cover(part, func(line int, share float64) { use(line, share/(parts*parts)) })
	}
}
