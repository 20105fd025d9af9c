package fidelity

import "math"

// sums describe a series less its first value, so that an offset costs no precision and a constant
// series has a scatter of exactly 0.
type sums struct{ count, first, total, squares float64 }

// add returns the value as it is summed.
func (s *sums) add(value float64) float64 {
	if s.count == 0 {
		s.first = value
	}
	value -= s.first
	s.count, s.total, s.squares = s.count+1, s.total+value, s.squares+value*value
	return value
}

func (s sums) scatter() float64 { return s.squares - s.total*s.total/s.count }

// correlation is NaN if either series is constant.
func correlation(a, b sums, products float64) float64 {
	if !(a.scatter() > 0 && b.scatter() > 0) {
		return math.NaN()
	}
	return max(-1, min(1, (products-a.total*b.total/a.count)/math.Sqrt(a.scatter()*b.scatter())))
}

// pairSums describe two series of one length.
type pairSums struct {
	a, b     sums
	products float64
}

func (p *pairSums) add(a, b float64) { p.products += p.a.add(a) * p.b.add(b) }

func (p pairSums) correlation() float64 { return correlation(p.a, p.b, p.products) }
