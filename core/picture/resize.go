package picture

import "slices"

// Resize returns the picture at another size, bit for bit as Pillow's bicubic resize gives it.
// A picture that has the size already is returned as it is, sharing its pixels.
func (p Picture) Resize(width, height int) Picture {
	return new(resizer).resize(p, width, height)
}

// resizer holds the buffers of a resize, whose result is valid until its next use.
type resizer struct{ across, down []uint8 }

// resize rounds to 8 bits between its two passes, so their order shows in the result. It is that of
// Pillow 13: across first, unless the height shrinks by over twice as much as the width.
func (r *resizer) resize(p Picture, width, height int) Picture {
	if p.Height-height > max(0, 2*(p.Width-width)) {
		return r.toWidth(r.toHeight(p, height), width)
	}
	return r.toHeight(r.toWidth(p, width), height)
}

func (r *resizer) toWidth(p Picture, width int) Picture {
	if p.Width != width {
		r.across = resized(r.across, width*p.Height*p.Channels)
		resampleAcross(r.across, p, bicubicWindows(p.Width, width))
		p.Width, p.Pixels = width, r.across
	}
	return p
}

func (r *resizer) toHeight(p Picture, height int) Picture {
	if p.Height != height {
		r.down = resized(r.down, p.Width*height*p.Channels)
		resampleDown(r.down, p, bicubicWindows(p.Height, height))
		p.Height, p.Pixels = height, r.down
	}
	return p
}

func resized(buffer []uint8, length int) []uint8 { return slices.Grow(buffer[:0], length)[:length] }

func resampleAcross(out []uint8, p Picture, windows []window) {
	stride := p.Width * p.Channels
	for row := range slices.Chunk(p.Pixels, stride) {
		for channel := range p.Channels {
			for x, w := range windows {
				out[x*p.Channels+channel] = weigh(row[w.first*p.Channels+channel:], p.Channels, w.weights)
			}
		}
		out = out[len(windows)*p.Channels:]
	}
}

func resampleDown(out []uint8, p Picture, windows []window) {
	stride := p.Width * p.Channels
	for y, w := range windows {
		row, in := out[y*stride:][:stride], p.Pixels[w.first*stride:]
		if len(w.weights) == 4 {
			weighFourRows(row, in, [4]int32(w.weights))
			continue
		}
		for x := range row {
			row[x] = weigh(in[x:], stride, w.weights)
		}
	}
}

func weigh(samples []uint8, stride int, weights []int32) uint8 {
	var sum int32
	for i, weight := range weights {
		sum += weight * int32(samples[i*stride])
	}
	return toByte(sum)
}

// weighFourRows is weigh for a whole row of an enlargement, where most of the time goes.
func weighFourRows(out, in []uint8, w [4]int32) {
	n := len(out)
	a, b, c, d := in[:n], in[n:][:n], in[2*n:][:n], in[3*n:][:n]
	for x := range out {
		out[x] = toByte(w[0]*int32(a[x]) + w[1]*int32(b[x]) + w[2]*int32(c[x]) + w[3]*int32(d[x]))
	}
}

func toByte(sum int32) uint8 {
	return uint8(min(max((sum+1<<(fractionBits-1))>>fractionBits, 0), 255))
}
