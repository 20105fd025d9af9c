package picture

import (
	"encoding/binary"
	"slices"
)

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
	for row := range slices.Chunk(p.Pixels, p.Width*p.Channels) {
		for x, w := range windows {
			if p.Channels == 1 {
				out[x] = weighGrey(row[w.first:], w.weights)
			} else {
				weighColour((*[3]uint8)(out[3*x:]), row[3*w.first:], w.weights)
			}
		}
		out = out[len(windows)*p.Channels:]
	}
}

func weighGrey(samples []uint8, weights []int32) uint8 {
	var sum int32
	for i, sample := range samples[:len(weights)] {
		sum += weights[i] * int32(sample)
	}
	return toByte(sum)
}

func weighColour(out *[3]uint8, samples []uint8, weights []int32) {
	var red, green, blue int32
	for i, weight := range weights {
		pixel := samples[3*i : 3*i+3 : 3*i+3]
		red, green, blue = red+weight*int32(pixel[0]), green+weight*int32(pixel[1]), blue+weight*int32(pixel[2])
	}
	*out = [3]uint8{toByte(red), toByte(green), toByte(blue)}
}

func resampleDown(out []uint8, p Picture, windows []window) {
	stride := p.Width * p.Channels
	for y, w := range windows {
		row, in := out[y*stride:][:stride], p.Pixels[w.first*stride:]
		if len(w.weights) == 4 {
			weighFourRows(row, in, [4]int32(w.weights))
			continue
		}
		x := 0
		for ; x+8 <= stride; x += 8 {
			weighEightColumns((*[8]uint8)(row[x:]), in[x:], stride, w.weights)
		}
		for ; x < stride; x++ {
			var sum int32
			for i, weight := range w.weights {
				sum += weight * int32(in[x+i*stride])
			}
			row[x] = toByte(sum)
		}
	}
}

// weighEightColumns keeps two sums in each word, which halves the multiplications.
func weighEightColumns(out *[8]uint8, in []uint8, stride int, weights []int32) {
	const lowBytes = 0xff<<32 | 0xff
	var a, b, c, d int64
	for i, weight := range weights {
		samples, w := int64(binary.LittleEndian.Uint64(in[i*stride:])), int64(weight)
		a, b, c, d = a+w*(samples&lowBytes), b+w*(samples>>8&lowBytes), c+w*(samples>>16&lowBytes), d+w*(samples>>24&lowBytes)
	}
	for x, pair := range [4]int64{a, b, c, d} {
		// A negative lower sum has borrowed from the upper one.
		out[x], out[x+4] = toByte(int32(pair)), toByte(int32((pair+1<<31)>>32))
	}
}

// weighFourRows makes a whole row of an enlargement.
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
