package picture

// Transposed swaps rows and columns.
func (p Picture) Transposed() Picture {
	turned := New(p.Height, p.Width, p.Channels)
	for pixel := range p.Width * p.Height {
		copy(turned.Pixels[(pixel%p.Width*p.Height+pixel/p.Width)*p.Channels:], p.Pixels[pixel*p.Channels:][:p.Channels])
	}
	return turned
}
