package kernels

import "unsafe"

// At returns the address of the element at an offset from p.
func At(p *float32, offset int) *float32 { return (*float32)(unsafe.Add(unsafe.Pointer(p), offset*4)) }

// Pick sets dst[r×dstStride + c] = src[r×srcStride + sources[c]]. It is plain Go for every
// processor, since gather instructions are slow on many.
func Pick(dst, src *float32, sources []int, rows, dstStride, srcStride int) {
	r := 0
	for ; r+4 <= rows; r += 4 {
		d, s := At(dst, r*dstStride), At(src, r*srcStride)
		d1, d2, d3 := At(d, dstStride), At(d, 2*dstStride), At(d, 3*dstStride)
		s1, s2, s3 := At(s, srcStride), At(s, 2*srcStride), At(s, 3*srcStride)
		for c, source := range sources {
			*At(d, c), *At(d1, c), *At(d2, c), *At(d3, c) = *At(s, source), *At(s1, source), *At(s2, source), *At(s3, source)
		}
	}
	for ; r < rows; r++ {
		d, s := At(dst, r*dstStride), At(src, r*srcStride)
		for c, source := range sources {
			*At(d, c) = *At(s, source)
		}
	}
}

// CopySingles is CopyRows for rows of one element.
func CopySingles(dst, src *float32, rows, _, dstStride, srcStride int) {
	for r := range rows {
		*At(dst, r*dstStride) = *At(src, r*srcStride)
	}
}

// AddSingles is AddRows for rows of one element.
func AddSingles(dst, src *float32, rows, _, dstStride, srcStride int) {
	for r := range rows {
		*At(dst, r*dstStride) += *At(src, r*srcStride)
	}
}
