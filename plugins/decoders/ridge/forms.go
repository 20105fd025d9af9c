package ridge

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// primal solves for the weights of Z, so one Gram matrix serves with or without z-scoring: only the
// penalties differ. With A = ZᵀZ + penalties, p = A⁻¹Zᵀy and q = A⁻¹m, the formula of Sherman and
// Morrison gives the miss d = (t − m·p)/(1 + c·m·q) and the weights p + c·d·q.
type primal struct{ *fit }

func (f primal) size() (size, extra int) { return f.count, 1 }

func (f primal) fillDesign(design []float32, voxels []int) {
	scales := make([]float64, len(voxels))
	for j, voxel := range voxels {
		scales[j], design[j] = f.brain.scale[voxel], 0
	}
	fillDesign(f.brain, design, voxels, scales)
}

// inZ returns a voxel's penalty and mean for a weight on Z.
func (f primal) inZ(voxel int) (penalty, mean float64) {
	scale, mean := f.seen(voxel)
	ratio := f.brain.scale[voxel] / scale
	return f.Alpha * ratio * ratio, mean * ratio
}

func (f primal) pose(s system) []float64 {
	b, pivots, means := f.brain, make([]float64, f.count), s.rights.Row(s.rights.Shape[0]-1-probes)
	for j, voxel := range s.voxels {
		penalty, mean := f.inZ(voxel)
		s.picks[j], s.diagonal[j], means[j] = float32(voxel), float32(penalty), float32(mean)
		if s.design != nil {
			s.picks[j] = float32(j)
		}
		if pivots[j] = penalty; b.variance[voxel] > 0 {
			pivots[j] += float64(b.Samples - 1)
		}
	}
	for r := range s.units {
		right, products := s.rights.Row(r), b.products[(s.first+r)*b.Voxels:]
		for j, voxel := range s.voxels {
			right[j] = products[voxel]
		}
	}
	return pivots
}

func (f primal) solve(source, picks, diagonal, rights *graph.Node) *graph.Node {
	if !f.brain.sharesGram {
		source = transposedProduct.Of(source, source)
	}
	return source.Solve(picks, diagonal, rights)
}

func (f primal) finish(problem problem, results ports.Array) {
	q, c := results.Row(results.Shape[0]-1-probes), f.meanWeight()
	for r := range problem.units {
		p, unit := results.Row(r), problem.first+r
		var mp, mq float64
		for j, voxel := range problem.voxels {
			_, mean := f.inZ(voxel)
			mp, mq = mp+mean*float64(p[j]), mq+mean*float64(q[j])
		}
		miss := (f.level(unit) - mp) / (1 + c*mq)
		_, weights := f.fitted.Unit(unit)
		for j, voxel := range problem.voxels {
			weights[j] = float32((float64(p[j]) + c*miss*float64(q[j])) * f.brain.scale[voxel])
		}
		f.setBias(unit, miss)
	}
}

// dual solves (DDᵀ + α)a = y for the plain design D. The weights are Dᵀa, and the residuals αa. The
// first row of D may be far larger than the rest, which does Cholesky's method no harm.
type dual struct{ *fit }

func (f dual) size() (size, extra int) { return f.brain.Samples, 0 }

func (f dual) fillDesign(design []float32, voxels []int) { plainDesign(f.fit, design, voxels) }

func (f dual) pose(s system) []float64 {
	pivots := make([]float64, f.brain.Samples)
	for i := range pivots {
		pivot := f.Alpha
		for _, x := range s.design[i*f.count:][:f.count] {
			pivot += float64(x) * float64(x)
		}
		s.picks[i], s.diagonal[i], pivots[i] = float32(i), float32(f.Alpha), pivot
	}
	for r := range s.units {
		plainTarget(f.fit, s.rights.Row(r), s.first+r)
	}
	return pivots
}

func (dual) solve(designs, picks, diagonal, rights *graph.Node) *graph.Node {
	a := designs.MatMulT(designs).Solve(picks, diagonal, rights)
	return a.Concat(2, a.MatMul(designs))
}

func (f dual) finish(p problem, results ports.Array) {
	for r := range p.units {
		row := results.Row(r)
		setPlain(f.fit, p.first+r, p.voxels, row[f.brain.Samples:], f.Alpha*float64(row[0]))
	}
}
