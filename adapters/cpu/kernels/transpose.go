package kernels

// Transpose sets dst[c×dstStride + r] = src[r×srcStride + c].
func (s *Set) Transpose(dst, src *float32, rows, cols, dstStride, srcStride int) {
	// Rows far apart fall on few cache sets, so only as many are read at once as a set holds.
	for r := 0; r < rows; r += 8 {
		to, from, done := At(dst, r), At(src, r*srcStride), 0
		if s.TransposeEight != nil && r+8 <= rows && cols >= 4 {
			s.TransposeEight(to, from, cols/4, dstStride, srcStride)
			done = cols / 4 * 4
		}
		for c, count := done, min(8, rows-r); c < cols; c++ {
			for i := range count {
				*At(to, c*dstStride+i) = *At(from, i*srcStride+c)
			}
		}
	}
}
