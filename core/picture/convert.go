package picture

// Grey returns the picture with one channel, weighted as in ITU-R 601 and rounded as Pillow rounds.
// A grey picture is returned as it is, sharing its pixels.
func (p Picture) Grey() Picture {
	if p.Channels == 1 {
		return p
	}
	grey := New(p.Width, p.Height, 1)
	for i := range grey.Pixels {
		rgb := p.Pixels[3*i : 3*i+3]
		grey.Pixels[i] = uint8((19595*uint32(rgb[0]) + 38470*uint32(rgb[1]) + 7471*uint32(rgb[2]) + 1<<15) >> 16)
	}
	return grey
}

// Flip returns the picture's mirror image: left becomes right.
func (p Picture) Flip() Picture {
	flipped := New(p.Width, p.Height, p.Channels)
	stride := p.Width * p.Channels
	for start := 0; start < len(p.Pixels); start += stride {
		from, to := p.Pixels[start:start+stride], flipped.Pixels[start:start+stride]
		for channel := range p.Channels {
			for i, j := channel, stride-p.Channels+channel; j >= 0; i, j = i+p.Channels, j-p.Channels {
				to[i] = from[j]
			}
		}
	}
	return flipped
}

// Invert returns the picture's negative.
func (p Picture) Invert() Picture {
	inverted := New(p.Width, p.Height, p.Channels)
	for i, level := range p.Pixels {
		inverted.Pixels[i] = 255 - level
	}
	return inverted
}

// Above returns a grey picture that is white where this one, in grey, is above a level, and else black.
func (p Picture) Above(threshold uint8) Picture {
	mask := New(p.Width, p.Height, 1)
	for i, level := range p.Grey().Pixels {
		if level > threshold {
			mask.Pixels[i] = 255
		}
	}
	return mask
}

// Transposed swaps rows and columns.
func (p Picture) Transposed() Picture {
	turned := New(p.Height, p.Width, p.Channels)
	for pixel := range p.Width * p.Height {
		copy(turned.Pixels[(pixel%p.Width*p.Height+pixel/p.Width)*p.Channels:], p.Pixels[pixel*p.Channels:][:p.Channels])
	}
	return turned
}
