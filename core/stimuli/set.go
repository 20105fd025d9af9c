package stimuli

import (
	"sync"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// Set is labelled pictures, each of which can be shown as gratings. It is safe for concurrent use.
type Set struct {
	// Dataset has the pictures as they are. For ready-made gratings, it has those of one condition.
	ports.Dataset
	// Size is the side of the gratings.
	Size int
	// Seed is that of random lines.
	Seed uint64
	// Figures has the same pictures in grey, with each one's figure above mid-grey.
	Figures ports.Dataset
	// Stored has ready-made gratings of the same pictures, by the condition's name, in place of Figures.
	Stored map[string]ports.Dataset
	// Offset is where the lines fall before they are moved. Ready-made gratings have no other.
	Offset float64
}

// ReadyMade reports whether the gratings are read, and not drawn.
func (s Set) ReadyMade() bool { return s.Figures == nil }

// Offsets lists where the lines fall when a model is scored: as published and moved by one pixel,
// unless they are ready-made.
func (s Set) Offsets() []float64 {
	if s.ReadyMade() {
		return []float64{s.Offset}
	}
	return []float64{s.Offset, s.Offset + 1}
}

// Part returns the set of the pictures at some indices.
func (s Set) Part(indices []int) Set {
	s.Dataset = subset.Of(s.Dataset, indices)
	if !s.ReadyMade() {
		s.Figures = subset.Of(s.Figures, indices)
	}
	whole := s.Stored
	s.Stored = map[string]ports.Dataset{}
	for name, stored := range whole {
		s.Stored[name] = subset.Of(stored, indices)
	}
	return s
}

// Draw gives one picture as one grating.
func (s Set) Draw(index int, grating Grating) (picture.Picture, error) {
	return s.Drawer(index)(NewPen(grating, s.Size))
}

// Drawer gives one picture with any pens of the set's size, and finds its figure only once.
func (s Set) Drawer(index int) func(*Pen) (picture.Picture, error) {
	if s.ReadyMade() {
		return func(pen *Pen) (picture.Picture, error) { return s.read(index, pen.grating) }
	}
	find := sync.OnceValues(func() (Figure, error) {
		source, err := s.Figures.Picture(index)
		if err != nil {
			return Figure{}, err
		}
		return NewFigure(source, s.Size), nil
	})
	return func(pen *Pen) (picture.Picture, error) {
		figure, err := find()
		if err != nil {
			return picture.Picture{}, err
		}
		return pen.Draw(figure, pen.grating.For(s.Seed, s.Name(index)).Seed), nil
	}
}

func (s Set) read(index int, grating Grating) (picture.Picture, error) {
	stored := s.Stored[grating.Name()]
	if stored == nil || grating.Offset != s.Offset {
		return picture.Picture{}, ports.BadInput("the ready-made gratings have no %s at offset %g", grating.Name(), grating.Offset)
	}
	read, err := stored.Picture(index)
	if err == nil && (read.Width != s.Size || read.Height != s.Size) {
		err = ports.BadInput("the ready-made grating %q of %s has %d × %d pixels, but the model takes %d × %d. Resizing would blur its lines: "+
			"use a model of its size, or draw the gratings from the clean pictures", s.Name(index), grating.Name(), read.Width, read.Height, s.Size, s.Size)
	}
	return read, err
}
