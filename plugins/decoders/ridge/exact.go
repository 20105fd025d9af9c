package ridge

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/percept-vision/percept/ports"
)

var explainSlowness sync.Once

// solveExactly takes the problems that float32 cannot hold, in float64 on the processor.
func (f *fit) solveExactly(ctx context.Context, problems []problem) error {
	const noticeableWork = 5e10
	if n := f.brain.Samples; float64(len(problems))*float64(n*f.count*min(n, f.count)) > noticeableWork {
		explainSlowness.Do(func() {
			fmt.Printf("with an alpha of %g, float32 cannot hold some units' systems, so they are solved in float64: a larger alpha is much faster\n", f.Alpha)
		})
	}
	return f.brain.share(len(problems), func(start, end int) (err error) {
		design := mat.NewDense(f.brain.Samples, f.count, nil)
		for _, p := range problems[start:end] {
			if err = cmp.Or(ctx.Err(), f.solveOne(p, design)); err != nil {
				break
			}
		}
		return err
	})
}

func (f *fit) solveOne(p problem, design *mat.Dense) error {
	plainDesign(f, design.RawMatrix().Data, p.voxels)
	targets := mat.NewDense(p.units, f.brain.Samples, nil)
	for r := range p.units {
		plainTarget(f, targets.RawRowView(r), p.first+r)
	}
	var gram mat.SymDense
	var rights, solutions, weights mat.Dense
	if f.dual {
		gram.SymOuterK(1, design)
		rights.CloneFrom(targets)
	} else {
		gram.SymOuterK(1, design.T())
		rights.Mul(targets, design)
	}
	for i := range gram.SymmetricDim() {
		gram.SetSym(i, i, gram.At(i, i)+f.Alpha)
	}
	var factors mat.Cholesky
	if !factors.Factorize(&gram) {
		return ports.BadInput("the voxels depend on each other, and an alpha of %g is too small to settle their weights: raise it", f.Alpha)
	}
	// Its only error is a warning of a large condition number, which counts the rows' harmless scales.
	_ = factors.SolveTo(&solutions, rights.T())
	if f.dual {
		weights.Mul(solutions.T(), design)
	} else {
		weights.CloneFrom(solutions.T())
	}
	for r := range p.units {
		setPlain(f, p.first+r, p.voxels, weights.RawRowView(r), targets.At(r, 0)-mat.Dot(weights.RowView(r), design.RowView(0)))
	}
	return nil
}
