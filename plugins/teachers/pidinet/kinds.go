package pidinet

// kind is a way to weigh differences between pixels. Checkpoints store nine weights, row by row,
// and fold gives the plain kernel of side × side that does the same.
type kind struct {
	side int
	fold func(w [9]float32) []float32
}

var (
	plain = kind{3, func(w [9]float32) []float32 { return w[:] }}

	// central takes each pixel less the middle one.
	central = kind{3, func(w [9]float32) []float32 {
		w[4] = -(w[0] + w[1] + w[2] + w[3] + w[5] + w[6] + w[7] + w[8])
		return w[:]
	}}

	// angular takes each pixel of the ring less the next one.
	angular = kind{3, func(w [9]float32) []float32 {
		return []float32{
			w[0] - w[3], w[1] - w[0], w[2] - w[1],
			w[3] - w[6], 0, w[5] - w[2],
			w[6] - w[7], w[7] - w[8], w[8] - w[5],
		}
	}}

	// radial takes an outer ring less the inner one. The authors number its weights from 1.
	radial = kind{5, func(w [9]float32) []float32 {
		return []float32{
			w[1], 0, w[2], 0, w[3],
			0, -w[1], -w[2], -w[3], 0,
			w[4], -w[4], 0, -w[5], w[5],
			0, -w[6], -w[7], -w[8], 0,
			w[6], 0, w[7], 0, w[8],
		}
	}}
)
