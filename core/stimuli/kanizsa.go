package stimuli

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Kanizsa describes figures whose corners are notches in discs (Kanizsa 1955), light on black unless Dark.
type Kanizsa struct {
	Size int `json:"size"`
	// Side is a figure's side as a share of the picture's.
	Side float64 `json:"side"`
	// Support is the share of each side that lies within the discs.
	Support float64 `json:"support"`
	// Angle turns the whole figure anticlockwise, in degrees.
	Angle float64 `json:"angle"`
	Dark  bool    `json:"dark"`
}

// DefaultKanizsa gives the figures of the control battery.
func DefaultKanizsa(size int) Kanizsa { return Kanizsa{Size: size, Side: 0.5, Support: 0.6} }

// The kinds of Kanizsa figure.
const (
	// Illusory has its notches facing inwards.
	Illusory = "illusory"
	// Turned has the same discs with their notches facing outwards, where people see no figure.
	Turned = "turned"
	// Outlined is Illusory with its sides drawn.
	Outlined = "outline"
)

// KanizsaFigure is one drawing.
type KanizsaFigure struct {
	// Shape is "triangle" or "square".
	Shape, Kind string
	Picture     picture.Picture
	// Between indexes the pixels along the middle half of each side's stretch between its discs.
	Between []int
}

// Name is fit for a file.
func (f KanizsaFigure) Name() string { return f.Shape + "-" + f.Kind }

// Check reports values that are out of range, and figures that would not fit.
func (k Kanizsa) Check() error {
	switch {
	case k.Size < 1 || k.Size > picture.MaxSize:
		return ports.BadInput("the size must be from 1 to %d, not %d", picture.MaxSize, k.Size)
	case !(k.Support > 0 && k.Support < 1):
		return ports.BadInput("the support is the share of a side that lies within the discs, above 0 and below 1, not %g", k.Support)
	case !within(k.Angle, -360, 360):
		return ports.BadInput("the angle must be from -360 to 360 degrees, not %g", k.Angle)
	case !(k.Side > 0):
		return ports.BadInput("the side is a share of the picture's, above 0, not %g", k.Side)
	}
	for _, count := range []int{3, 4} {
		for _, corner := range k.corners(count) {
			if !(max(math.Abs(corner.x), math.Abs(corner.y))+k.radius() <= float64(k.Size)/2) {
				return ports.BadInput("with a side of %g of the picture's, a support of %g and an angle of %g, the discs would not fit: choose a smaller side", k.Side, k.Support, k.Angle)
			}
		}
	}
	return nil
}

// vector is from the middle of the picture, with y downwards.
type vector struct{ x, y float64 }

func (k Kanizsa) radius() float64 { return k.Support * k.Side * float64(k.Size) / 2 }

// corners are those of a regular polygon, which rests on a side at an angle of 0.
func (k Kanizsa) corners(count int) []vector {
	corners, half := make([]vector, count), math.Pi/float64(count)
	reach := k.Side * float64(k.Size) / (2 * math.Sin(half))
	for i := range corners {
		sin, cos := math.Sincos(float64(2*i+1)*half + k.Angle*math.Pi/180)
		corners[i] = vector{reach * sin, reach * cos}
	}
	return corners
}

// Figures draws a triangle and a square, each in every kind.
func (k Kanizsa) Figures() (figures []KanizsaFigure) {
	for i, shape := range []string{"triangle", "square"} {
		corners := k.corners(3 + i)
		for _, kind := range []string{Illusory, Turned, Outlined} {
			figures = append(figures, KanizsaFigure{shape, kind, k.draw(corners, kind), k.between(corners)})
		}
	}
	return figures
}

func (k Kanizsa) between(corners []vector) (pixels []int) {
	points := max(1, int(k.Side*float64(k.Size)*(1-k.Support)/2))
	pixel := func(at float64) int { return min(int(at+float64(k.Size)/2), k.Size-1) }
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		for point := range points {
			along := 0.5 + (1-k.Support)/2*((float64(point)+0.5)/float64(points)-0.5)
			pixels = append(pixels, pixel(from.y+along*(to.y-from.y))*k.Size+pixel(from.x+along*(to.x-from.x)))
		}
	}
	return pixels
}

// draw samples each pixel on an edge at samples × samples points.
func (k Kanizsa) draw(corners []vector, kind string) picture.Picture {
	const samples = 16
	depth, drawn := k.depth(corners, kind), picture.New(k.Size, k.Size, 1)
	for at := range drawn.Pixels {
		x, y := float64(at%k.Size)-float64(k.Size)/2, float64(at/k.Size)-float64(k.Size)/2
		inked := 0
		switch centre := depth(vector{x + 0.5, y + 0.5}); {
		case centre > 1:
			inked = samples * samples
		case centre > -1:
			for i := range samples * samples {
				if depth(vector{x + (float64(i%samples)+0.5)/samples, y + (float64(i/samples)+0.5)/samples}) > 0 {
					inked++
				}
			}
		}
		drawn.Pixels[at] = uint8(255*float64(inked)/(samples*samples) + 0.5)
	}
	if k.Dark {
		return drawn.Invert()
	}
	return drawn
}

// depth is positive within the ink, and never greater in size than the distance to the ink's edge.
func (k Kanizsa) depth(corners []vector, kind string) func(vector) float64 {
	// The sides' middles lie in the directions of their outward normals.
	normals, apothem := make([]vector, len(corners)), 0.0
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		apothem = math.Hypot(from.x+to.x, from.y+to.y) / 2
		normals[i] = vector{(from.x + to.x) / 2 / apothem, (from.y + to.y) / 2 / apothem}
	}
	outside := func(p vector) float64 {
		farthest := math.Inf(-1)
		for _, normal := range normals {
			farthest = max(farthest, p.x*normal.x+p.y*normal.y-apothem)
		}
		return farthest
	}
	radius, halfLine := k.radius(), max(0.5, float64(k.Size)/PublishedSize)
	return func(p vector) float64 {
		deepest := math.Inf(-1)
		if kind == Outlined {
			deepest = halfLine - math.Abs(outside(p))
		}
		for _, corner := range corners {
			x, y, seen := p.x-corner.x, p.y-corner.y, p
			if kind == Turned {
				seen = vector{corner.x - x, corner.y - y}
			}
			deepest = max(deepest, min(radius-math.Sqrt(x*x+y*y), outside(seen)))
		}
		return deepest
	}
}
