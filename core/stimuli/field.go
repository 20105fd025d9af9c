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
func (f *field) span() int {
	reach := math.Abs(f.acrossX) + math.Abs(f.acrossY)
	if f.radius != 0 {
		reach = math.Sqrt2
	}
	return int(math.Ceil(2*f.middle*reach*f.scale-1e-6)) + 1
}

// at gives a point's phase, the unit vector across the lines there, and their radius.
func (f *field) at(x, y float64) (phase, acrossX, acrossY, radius float64) {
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

// square is the footprint of a square, the unit vector across the lines there, and their radius.
func (f *field) square(x, y, side float64) (_ footprint, acrossX, acrossY, radius float64) {
	phase, acrossX, acrossY, radius := f.at(x, y)
	long, short := side*f.scale*math.Abs(acrossX), side*f.scale*math.Abs(acrossY)
	if long < short {
		long, short = short, long
	}
	return footprint{phase, long, short}, acrossX, acrossY, radius
}

// cover gives the share of the pixel at a point that a line covers, and the unit vector across it.
func (f *field) cover(x, y, start, width float64) (share, acrossX, acrossY float64) {
	pixel, acrossX, acrossY, radius := f.square(x, y, 1)
	if f.radius == 0 && f.scale != 1 { // the published diagonals are staircases, blended along a row alone
		pixel = footprint{phase: math.Round(pixel.phase), long: 1}
	}
	if radius >= tight {
		return pixel.covered(start, width), acrossX, acrossY
	}
	for i := range parts * parts {
		part, _, _, _ := f.square(x+(float64(i%parts)+0.5)/parts-0.5, y+(float64(i/parts)+0.5)/parts-0.5, 1.0/parts)
		share += part.covered(start, width) / (parts * parts)
	}
	return share, acrossX, acrossY
}

// bands are a picture's pixels by their phase, rounded, from first on.
type bands struct {
	first  int
	pixels [][][2]int16
}

func (f *field) bands(size int) bands {
	// No phase is further from that of one pixel than the span.
	origin, _, _, _ := f.at(0, 0)
	b := bands{first: int(origin) - f.span() - 1, pixels: make([][][2]int16, 2*f.span()+3)}
	for y := range size {
		for x := range size {
			phase, _, _, _ := f.at(float64(x), float64(y))
			band := &b.pixels[int(math.Round(phase))-b.first]
			*band = append(*band, [2]int16{int16(x), int16(y)})
		}
	}
	return b
}
