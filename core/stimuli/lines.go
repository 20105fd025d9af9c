package stimuli

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// phaseSteps holds the change of phase from one row, and from one column, to the next.
var phaseSteps = map[Direction][2]int{Horizontal: {1, 0}, Vertical: {0, 1}, UpperLeft: {-1, 1}, UpperRight: {1, 1}}

// For gives the grating the random lines of one picture. They go by its name, so no subset, batch or
// thread changes them. The levels of a series share their random numbers, and so do all offsets.
func (g Grating) For(seed uint64, name string) Grating {
	g.Seed = sha256.Sum256(fmt.Appendf(nil, "%d %s %s", seed, g.Direction, name))
	return g
}

// Textures returns the lines in a figure and in its ground, at size × size. With the phase
//
//	p = (a·row + b·column − Offset) mod Interval,
//
// a regular grating is white where p = 0 in the figure or p = Interval/2 in the ground.
func (g Grating) Textures(size int) ports.Textures {
	textures := ports.Textures{Inside: picture.New(size, size, 1), Outside: picture.New(size, size, 1)}
	g.rows(size, func(start int, inside, outside []uint8) {
		copy(textures.Inside.Pixels[start:], inside)
		copy(textures.Outside.Pixels[start:], outside)
	})
	return textures
}

// Draw returns a grey picture of the figure's size.
func (g Grating) Draw(figure Figure) picture.Picture {
	size := figure.Mask.Width
	drawn := picture.New(size, size, 1)
	g.rows(size, func(start int, inside, outside []uint8) {
		blend(drawn.Pixels[start:][:size], figure.Mask.Pixels[start:], inside, outside)
	})
	return drawn
}

// rows hands over each row of both textures, with the index of its first pixel. A row is a stretch
// of the profile across the lines, so no pixel needs any arithmetic.
func (g Grating) rows(size int, use func(start int, inside, outside []uint8)) {
	down, across := phaseSteps[g.Direction][0], phaseSteps[g.Direction][1]
	first := min(down, 0) * (size - 1)
	span := (max(down, -down)+across)*(size-1) + 1
	inside, outside := g.profiles(first, span)
	flat := [2][]uint8{make([]uint8, size), make([]uint8, size)}
	for i := range size {
		flat[1][i] = 255
	}
	for y := range size {
		if at := down*y - first; across == 0 {
			use(y*size, flat[inside[at]/255], flat[outside[at]/255])
		} else {
			use(y*size, inside[at:][:size], outside[at:][:size])
		}
	}
}

// profiles gives the levels at span phases from first on. The lines are laid on a ring that is long
// enough not to repeat within the picture, and the offset turns it.
func (g Grating) profiles(first, span int) (inside, outside []uint8) {
	random := rand.New(rand.NewChaCha8(g.Seed))
	var figureLines, groundLines []int
	ring := 0
	for ring < span {
		gap := g.Interval
		if g.Mixed != (Mixture{}) && random.Float64() >= g.Mixed.Keep {
			gap = g.Mixed.Interval
		}
		figureLines, groundLines = append(figureLines, ring), append(groundLines, ring+gap/2)
		ring += gap
	}
	profile := func(lines []int) []uint8 {
		levels := make([]uint8, ring)
		deleted := int(math.Round(g.Deleted * float64(len(lines))))
		for _, line := range random.Perm(len(lines))[deleted:] {
			levels[((lines[line]+g.Offset%ring-first)%ring+ring)%ring] = 255
		}
		return levels
	}
	return profile(figureLines), profile(groundLines)
}
