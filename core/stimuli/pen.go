package stimuli

import (
	"bytes"
	"math"
	"sync"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Pen draws one grating at one size, and works out only once what all pictures share. A pixel's
// level is the share of its area that the lines cover. It is safe for concurrent use.
type Pen struct {
	grating Grating
	size    int
	field   field
	// dim and bright are the levels between the lines and on them, before the polarity is applied.
	dim, bright uint8
	textures    func() ports.Textures
	bands       func() bands
	// dabs serve every seed, unless the intervals are mixed.
	dabs func() [2][]dab
}

// NewPen returns a pen for a grating that has passed Check.
func NewPen(g Grating, size int) *Pen {
	p := &Pen{grating: g, size: size, field: g.field(size), dim: uint8(math.Round(127.5 * (1 - g.contrast())))}
	p.bright = 255 - p.dim
	p.textures = sync.OnceValue(func() ports.Textures { return g.Textures(size) })
	p.bands = sync.OnceValue(func() bands { return p.field.bands(size) })
	p.dabs = sync.OnceValue(func() [2][]dab { return p.dab(g.rings(p.field.span()), nil) })
	return p
}

// Textures returns the lines in a figure and in its ground, at size × size. With the phase
//
//	p = (a·row + b·column − Offset) mod Interval,
//
// a published grating is white where p = 0 in the figure or p = Interval/2 in the ground.
func (g Grating) Textures(size int) ports.Textures {
	p, ground := NewPen(g, size), picture.New(size, size, 1)
	return ports.Textures{Inside: p.draw(Figure{ground.Invert()}, g), Outside: p.draw(Figure{ground}, g)}
}

// Draw returns a grey picture of the figure's size.
func (g Grating) Draw(figure Figure) picture.Picture {
	return NewPen(g, figure.Mask.Width).draw(figure, g)
}

// Draw returns a figure of the pen's size as a grey picture, with the random lines of a seed.
func (p *Pen) Draw(figure Figure, seed [32]byte) picture.Picture {
	g := p.grating
	if g.Regular() {
		return figure.Fill(p.textures())
	}
	g.Seed = seed
	return p.draw(figure, g)
}

func (p *Pen) draw(figure Figure, g Grating) picture.Picture {
	rings := g.rings(p.field.span())
	if g.Direction.Published() && g.Radius == 0 && g.Jitter == 0 && g.Gap == 0 {
		return p.drawRows(figure, rings)
	}
	if g.Mixed != (Mixture{}) {
		var mask []uint8
		if g.Jitter == 0 && g.Gap == 0 {
			mask = figure.Mask.Pixels
		}
		return p.drawDabs(figure, rings, p.dab(rings, mask))
	}
	return p.drawDabs(figure, rings, p.dabs())
}

func (p *Pen) ink(share float64) uint8 { return uint8(share*float64(p.bright-p.dim) + 0.5) }

func (p *Pen) blank(count int) []uint8 { return bytes.Repeat([]uint8{p.dim ^ p.flip()}, count) }

// flip inverts a level by exclusive or, if the lines are dark.
func (p *Pen) flip() uint8 {
	if p.grating.Dark {
		return 255
	}
	return 0
}

func (p *Pen) paint(level *uint8, ink uint8) {
	flip := p.flip()
	*level = uint8(min(int(*level^flip)+int(ink), int(p.bright))) ^ flip
}

// drawRows is for straight lines in a published direction. There a row is a stretch of the profile
// across the lines, so no pixel needs any arithmetic.
func (p *Pen) drawRows(figure Figure, rings [2]ring) picture.Picture {
	size, steps := p.size, phaseSteps[p.grating.Direction]
	first := min(steps[0], 0) * (size - 1)
	var profiles [2][]uint8
	for i := range rings {
		profiles[i] = p.blank(p.field.span())
		rings[i].each(first, len(profiles[i]), 0.5, func(line int, start float64, from, to int) {
			for at := from; at < to && !rings[i].deleted[line]; at++ {
				p.paint(&profiles[i][at], p.ink(footprint{phase: float64(first + at), long: 1}.covered(start, rings[i].width)))
			}
		})
	}
	var flat [256][]uint8
	row := func(profile []uint8, y int) []uint8 {
		at := steps[0]*y - first
		if steps[1] != 0 {
			return profile[at:]
		}
		if flat[profile[at]] == nil {
			flat[profile[at]] = bytes.Repeat(profile[at:][:1], size)
		}
		return flat[profile[at]]
	}
	drawn := picture.New(size, size, 1)
	for y := range size {
		blend(drawn.Pixels[y*size:][:size], figure.Mask.Pixels[y*size:], row(profiles[inFigure], y), row(profiles[inGround], y))
	}
	return drawn
}

// dab is the ink that one line puts on one pixel.
type dab struct {
	x, y, line int16
	// alongX and alongY are the line's direction, in units of 2^-fractionBits.
	alongX, alongY int16
	ink            uint8
}

const fractionBits = 14

// maskLevels are those of a mask where each set of lines shows.
var maskLevels = [2]uint8{inFigure: 255, inGround: 0}

// dab works out all the lines or, with a mask, each set only in its own part of it.
func (p *Pen) dab(rings [2]ring, mask []uint8) (dabs [2][]dab) {
	bands := p.bands()
	// A pixel's corner is so far in phase from the whole number of its band.
	reach := 0.5 + p.field.scale/math.Sqrt2
	for i := range rings {
		dabs[i] = make([]dab, 0, int(float64(p.size*p.size)*min(1, (rings[i].width+reach)*float64(len(rings[i].starts))/rings[i].length)))
		rings[i].each(bands.first, len(bands.pixels), reach, func(line int, start float64, from, to int) {
			for _, band := range bands.pixels[from:to] {
				for _, at := range band {
					if mask != nil && mask[int(at[1])*p.size+int(at[0])] != maskLevels[i] {
						continue
					}
					share, acrossX, acrossY := p.field.cover(float64(at[0]), float64(at[1]), start, rings[i].width)
					if ink := p.ink(share); ink > 0 {
						dabs[i] = append(dabs[i], dab{at[0], at[1], int16(line), int16(acrossY * (1 << fractionBits)), int16(-acrossX * (1 << fractionBits)), ink})
					}
				}
			}
		})
	}
	return dabs
}

// drawDabs shows each dab that is in its own part of the picture. A line that has slid looks for
// that part further along itself. A gap needs the part on both sides too, and an overlap on either.
func (p *Pen) drawDabs(figure Figure, rings [2]ring, dabs [2][]dab) picture.Picture {
	size, gap := int32(p.size), int32(p.grating.Gap)
	drawn := picture.Picture{Width: p.size, Height: p.size, Channels: 1, Pixels: p.blank(p.size * p.size)}
	mask := figure.Mask.Pixels
	for i, own := range maskLevels {
		// The figure's lines take the odd pixel of a gap.
		reach := (max(gap, -gap) + 1 - int32(i)) / 2
		// One sample of the decisive level settles it.
		decisive, shownIfMet := own, true
		if gap > 0 {
			decisive, shownIfMet = ^own, false
		}
		for _, d := range dabs[i] {
			if rings[i].deleted[d.line] {
				continue
			}
			const half = 1 << (fractionBits - 1)
			from, met := rings[i].slides[d.line]-reach, false
			x, y := int32(d.x)<<fractionBits+half+from*int32(d.alongX), int32(d.y)<<fractionBits+half+from*int32(d.alongY)
			for left := 2 * reach; left >= 0 && !met; left-- {
				met = mask[min(max(y>>fractionBits, 0), size-1)*size+min(max(x>>fractionBits, 0), size-1)] == decisive
				x, y = x+int32(d.alongX), y+int32(d.alongY)
			}
			if met == shownIfMet {
				p.paint(&drawn.Pixels[int32(d.y)*size+int32(d.x)], d.ink)
			}
		}
	}
	return drawn
}
