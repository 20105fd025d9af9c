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
type resizer struct {
	across, down []uint8
	pairs        []int64
}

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
		r.pairs = resized(r.pairs, p.Width*p.Channels)
		resampleAcross(r.across, r.pairs, p, bicubicWindows(p.Width, width))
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

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

// resampleAcross takes two rows at once, as the halves of words, which halves the multiplications.
func resampleAcross(out []uint8, pairs []int64, p Picture, windows []window) {
	narrowed := Picture{len(windows), p.Height, p.Channels, out}
	for y := 0; y < p.Height; y += 2 {
		next := min(y+1, p.Height-1)
		first, second := p.line(y)[:len(pairs)], p.line(next)[:len(pairs)]
		for i := range pairs {
			pairs[i] = int64(first[i]) | int64(second[i])<<32
		}
		first, second = narrowed.line(y), narrowed.line(next)
		for x, w := range windows {
			if p.Channels == 1 {
				first[x], second[x] = toBytes(weighGrey(pairs[w.first:], w.weights))
				continue
			}
			red, green, blue := weighColour(pairs[3*w.first:], w.weights)
			a, b := (*[3]uint8)(first[3*x:]), (*[3]uint8)(second[3*x:])
			a[0], b[0] = toBytes(red)
			a[1], b[1] = toBytes(green)
			a[2], b[2] = toBytes(blue)
		}
	}
}

func weighGrey(pairs []int64, weights []int32) (sum int64) {
	for i, pair := range pairs[:len(weights)] {
		sum += int64(weights[i]) * pair
	}
	return sum
}

// weighColour is not inlined, since its loop would then lose its registers.
//
//go:noinline
func weighColour(pairs []int64, weights []int32) (red, green, blue int64) {
	for i, weight := range weights {
		pixel, w := pairs[3*i:3*i+3:3*i+3], int64(weight)
		red, green, blue = red+w*pixel[0], green+w*pixel[1], blue+w*pixel[2]
	}
	return red, green, blue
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
		samples, w := int64(binary.LittleEndian.Uint64(in[i*stride:i*stride+8:i*stride+8])), int64(weight)
		a, b, c, d = a+w*(samples&lowBytes), b+w*(samples>>8&lowBytes), c+w*(samples>>16&lowBytes), d+w*(samples>>24&lowBytes)
	}
	out[0], out[4] = toBytes(a)
	out[1], out[5] = toBytes(b)
	out[2], out[6] = toBytes(c)
	out[3], out[7] = toBytes(d)
}

// weighFourRows makes a whole row of an enlargement.
func weighFourRows(out, in []uint8, w [4]int32) {
	n := len(out)
	a, b, c, d := in[:n], in[n:][:n], in[2*n:][:n], in[3*n:][:n]
	for x := range out {
		out[x] = toByte(w[0]*int32(a[x]) + w[1]*int32(b[x]) + w[2]*int32(c[x]) + w[3]*int32(d[x]))
	}
}

// toBytes parts the two sums in a word. A negative lower one has borrowed from the upper.
func toBytes(pair int64) (lower, upper uint8) {
	return toByte(int32(pair)), toByte(int32((pair + 1<<31) >> 32))
}

func toByte(sum int32) uint8 {
	return uint8(min(max((sum+1<<(fractionBits-1))>>fractionBits, 0), 255))
}
