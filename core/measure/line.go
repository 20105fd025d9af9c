// Package measure finds illusory lines and colour in a picture, as Cheng et al. 2023 do.
package measure

import (
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
)

// Size is the side to which every picture is resized, whatever its shape.
const Size = 227

const diskSize = 109

// What an orientation may be closer to.
const (
	Illusory = "illusory"
	Inducer  = "inducer"
	Neither  = "neither"
)

// Reading is the principal orientation of one disk.
type Reading struct {
	// Orientation is in degrees anticlockwise from the horizontal. It is nil for a blank disk.
	Orientation *int `json:"orientation"`
	// Rim marks an artefact: the disk is so faint that its own jagged rim outweighs what is in it.
	Rim bool `json:"rim,omitempty"`
	// Closer is empty if the stimulus is not known.
	Closer string `json:"closer,omitempty"`
}

// Line is the reading of a whole picture and, if its stimulus is known, those of the two disks on
// the illusory line and of the two across it.
type Line struct {
	Reading
	IllusoryDisks []Reading `json:"illusory_disks,omitempty"`
	OtherDisks    []Reading `json:"other_disks,omitempty"`
}

var (
	wholeRadon = sync.OnceValue(func() *radon { return newRadon(Size) })
	diskRadon  = sync.OnceValue(func() *radon { return newRadon(diskSize) })
	// disksOn holds the top row and left column of the two disks on a line of each orientation.
	disksOn = map[int][2][2]int{0: {{59, 2}, {59, 117}}, 90: {{2, 59}, {117, 59}}, 45: {{20, 98}, {98, 20}}, 135: {{20, 20}, {98, 98}}}
)

// LineOf measures a picture. The geometry of its stimulus may be nil.
func LineOf(p picture.Picture, g *illusion.Geometry) Line {
	levels := grey(p.ResizeArea(Size, Size))
	line := Line{Reading: read(wholeRadon(), levels, g)}
	if g == nil {
		return line
	}
	along := func(degrees int) (readings []Reading) {
		for _, corner := range disksOn[degrees] {
			readings = append(readings, read(diskRadon(), levels[corner[0]*Size+corner[1]:], g))
		}
		return readings
	}
	line.IllusoryDisks, line.OtherDisks = along(g.Illusory), along((g.Illusory+90)%180)
	return line
}

// grey is OpenCV's, which rounds otherwise than Pillow's.
func grey(p picture.Picture) []uint8 {
	if p.Channels == 1 {
		return p.Pixels
	}
	levels := make([]uint8, p.Width*p.Height)
	for i := range levels {
		rgb := p.Pixels[3*i:][:3]
		levels[i] = uint8((9798*uint32(rgb[0]) + 19235*uint32(rgb[1]) + 3735*uint32(rgb[2]) + 1<<14) >> 15)
	}
	return levels
}

func read(r *radon, levels []uint8, g *illusion.Geometry) (reading Reading) {
	if s, mean, blank := r.transform(levels, Size); !blank {
		principal, largest := 0, 0.0
		for degrees := range s {
			if variance := stat.PopVariance(s[degrees][:], nil); variance > largest {
				principal, largest = degrees, variance
			}
		}
		rim, content := r.rim[principal], s[principal]
		for i := range rim {
			rim[i] *= mean
			content[i] -= rim[i]
		}
		reading = Reading{Orientation: &principal, Rim: stat.PopVariance(rim[:], nil) > stat.PopVariance(content[:], nil)}
	}
	if g != nil {
		reading.Closer = closer(reading.Orientation, *g)
	}
	return reading
}

// closer compares whole degrees, so that a tie is never decided by the rounding of a cosine.
func closer(orientation *int, g illusion.Geometry) string {
	if orientation == nil {
		return Neither
	}
	switch toIllusory, toInducer := illusion.Between(*orientation, g.Illusory), illusion.Between(*orientation, g.Inducer); {
	case toIllusory < toInducer:
		return Illusory
	case toIllusory > toInducer:
		return Inducer
	}
	return Neither
}
