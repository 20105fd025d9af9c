package stimuli

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
)

// For gives the grating the random lines of one picture. They go by its name, so no subset, batch or
// thread changes them. The levels of a series share their random numbers, and so do all offsets.
func (g Grating) For(seed uint64, name string) Grating {
	g.Seed = sha256.Sum256(fmt.Appendf(nil, "%d %s %s", seed, g.Direction, name))
	return g
}

// The two sets of lines.
const inFigure, inGround = 0, 1

// ring is one set of lines, laid along the phase on a ring that is long enough not to repeat within
// the picture. The offset turns it.
type ring struct {
	// starts are the lines' first edges, in order, within one length from the first.
	starts        []float64
	length, width float64
	deleted       []bool
	// slides are in pixels along each line.
	slides []int32
}

// rings lays the figure's lines and the ground's over a span of phase.
func (g Grating) rings(span int) (rings [2]ring) {
	random := rand.New(rand.NewChaCha8(g.Seed))
	// A pixel reaches half a unit either side of its phase, so lines of a whole width fill whole pixels.
	first, length := g.Offset-0.5, 0.0
	for length < float64(span) {
		gap := g.Interval
		if g.Mixed != (Mixture{}) && random.Float64() >= g.Mixed.Keep {
			gap = g.Mixed.Interval
		}
		rings[inFigure].starts = append(rings[inFigure].starts, first+length)
		rings[inGround].starts = append(rings[inGround].starts, first+length+gap*g.shift())
		length += gap
	}
	for i := range rings {
		r, count := &rings[i], len(rings[i].starts)
		r.length, r.width, r.deleted, r.slides = length, g.width(), make([]bool, count), make([]int32, count)
		for _, line := range random.Perm(count)[:int(math.Round(g.Deleted*float64(count)))] {
			r.deleted[line] = true
		}
	}
	for _, r := range rings {
		for line := 0; line < len(r.slides) && g.Jitter > 0; line++ {
			r.slides[line] = int32(random.Float64()*float64(2*g.Jitter+1)) - int32(g.Jitter)
		}
	}
	return rings
}

// footprint is a pixel as the lines meet it: its centre's phase, and how much the phase changes along
// each of its sides, the greater first.
type footprint struct{ phase, long, short float64 }

// before is the share of the pixel's area that lies short of a phase.
func (f footprint) before(phase float64) float64 {
	past := phase - f.phase
	switch left := (f.long+f.short)/2 - math.Abs(past); {
	case left >= f.short && left > 0:
		return 0.5 + past/f.long
	case left > 0: // the edge cuts off a corner
		return 0.5 + math.Copysign(0.5-left*left/(2*f.long*f.short), past)
	}
	return 0.5 + math.Copysign(0.5, past)
}

// covered is the share of the pixel's area that lies within a line.
func (f footprint) covered(start, width float64) float64 {
	return f.before(start+width) - f.before(start)
}

// each hands over the lines that may cross pixels whose phases round to one of count whole numbers
// from first on, deleted or not. With each go its first edge, and the range of those numbers, from 0.
func (r *ring) each(first, count int, reach float64, use func(line int, start float64, from, to int)) {
	low, high := float64(first)-reach, float64(first+count)+reach
	for turned := r.length * math.Floor((low-r.width-r.starts[0])/r.length); r.starts[0]+turned < high; turned += r.length {
		for line, start := range r.starts {
			start += turned
			from, to := int(math.Floor(start-reach))+1-first, int(math.Ceil(start+r.width+reach))-first
			if from, to = max(from, 0), min(to, count); from < to {
				use(line, start, from, to)
			}
		}
	}
}
