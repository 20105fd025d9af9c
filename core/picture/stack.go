package picture

// Stack holds pictures of one size, one after another, as they go to a device. The zero value is
// empty. It keeps its memory from one use to the next.
type Stack struct {
	Width, Height, Channels int
	Pixels                  []uint8
	resizer                 resizer
}

// Reset empties the stack, and sets the form of its pictures.
func (s *Stack) Reset(width, height, channels int) {
	s.Width, s.Height, s.Channels, s.Pixels = width, height, channels, s.Pixels[:0]
}

// Len counts the pictures.
func (s *Stack) Len() int { return len(s.Pixels) / (s.Width * s.Height * s.Channels) }

// Add copies a picture in, with the stack's channels and size.
func (s *Stack) Add(p Picture) {
	if s.Channels == 1 {
		p = p.Grey()
	}
	p = s.resizer.resize(p, s.Width, s.Height)
	if p.Channels == s.Channels {
		s.Pixels = append(s.Pixels, p.Pixels...)
		return
	}
	for _, level := range p.Pixels {
		s.Pixels = append(s.Pixels, level, level, level)
	}
}
