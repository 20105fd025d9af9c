package ridge

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// mostGain is the most by which a system may magnify float32's rounding. In simulations,
// predictions are off by up to 1e-7 of their scale times the gain.
const mostGain = 700

// probes is the number of random right-hand sides, whose solutions show the gain.
const probes = 3

// system is one problem's part of the inputs of graph.Solve. Its right-hand sides are the units',
// then the means if the form needs them, and last the probes.
type system struct {
	problem
	picks, diagonal []float32
	rights          ports.Array
	// design is nil if the shared Gram matrix serves.
	design []float32
	// pivots is the whole diagonal.
	pivots []float64
}

// form is a way to solve a problem: primal or dual.
type form interface {
	// size is the number of equations, and extra that of right-hand sides besides the units' and the probes.
	size() (size, extra int)
	fillDesign(design []float32, voxels []int)
	// pose fills in all but the probes, and returns the whole diagonal.
	pose(s system) []float64
	// solve is the formula. Each row of its result starts with a solution.
	solve(source, picks, diagonal, rights *graph.Node) *graph.Node
	finish(p problem, results ports.Array)
}

// solveOnDevice returns the problems whose solutions cannot be trusted.
func (f *fit) solveOnDevice(ctx context.Context, problems []problem) (doubtful []problem, err error) {
	b, count := f.brain, len(problems)
	var way form = primal{f}
	if f.dual {
		way = dual{f}
	}
	size, extra := way.size()
	rows := problems[0].units + extra + probes
	s, source, designs, each := &steps{ctx: ctx, device: b.Compute}, b.gram, min(count, f.designCount()), b.Samples*f.count
	ownDesigns := f.dual || !b.sharesGram
	if ownDesigns {
		b.designs = resized(b.designs, designs*each)
		b.each(designs, func(i int) { way.fillDesign(b.designs[i*each:][:each], problems[i].voxels) })
		source = s.upload(b.designs, designs, b.Samples, f.count)
	}
	picks, diagonal, rights := make([]float32, count*size), make([]float32, count*size), make([]float32, count*rows*size)
	systems, noise := make([]system, count), normalNoise(probes*size)
	b.each(count, func(i int) {
		systems[i] = system{problems[i], picks[i*size:][:size], diagonal[i*size:][:size], part(rights, i, rows, size), nil, nil}
		if ownDesigns {
			systems[i].design = b.designs[i%designs*each:][:each]
		}
		systems[i].pivots = way.pose(systems[i])
		for j, pivot := range systems[i].pivots {
			for r := range probes {
				systems[i].rights.Values[(rows-1-r)*size+j] = float32(noise[r*size+j] * math.Sqrt(pivot))
			}
		}
	})
	results, err := s.download(s.compute(func(in []*graph.Node) *graph.Node { return way.solve(in[0], in[1], in[2], in[3]) },
		source, s.upload(picks, count, size), s.upload(diagonal, count, size), s.upload(rights, count, rows, size)), nil)
	if err != nil {
		return nil, err
	}
	for i, p := range problems {
		own := part(results, i, rows, len(results)/count/rows)
		if own.Finite() && systems[i].gain(own, b.Samples >= 2*f.count) <= mostGain {
			way.finish(p, own)
		} else {
			doubtful = append(doubtful, p)
		}
	}
	return doubtful, nil
}

// gain estimates by how much rounding grows on its way to the predictions. In general that is the
// Frobenius norm of the inverse of the system, scaled to a unit diagonal. With ample samples, new
// ones vary little along the system's soft directions, so errors there count for less.
func (s system) gain(results ports.Array, ample bool) float64 {
	var norm, trace, stretch float64
	for r := range results.Shape[0] {
		var squared, energy float64
		right, solution := s.rights.Row(r), results.Row(r)
		for j, pivot := range s.pivots {
			x := float64(solution[j])
			squared, energy = squared+pivot*x*x, energy+x*float64(right[j])
		}
		if r >= results.Shape[0]-probes {
			norm, trace = norm+squared/probes, trace+energy/probes
		} else if squared > 0 {
			stretch = max(stretch, squared/energy)
		}
	}
	if ample {
		const mostRelief = 10
		return max(math.Sqrt(trace*stretch), math.Sqrt(norm)/mostRelief)
	}
	return math.Sqrt(norm)
}

// part is one matrix of a stack.
func part(stack []float32, index, rows, columns int) ports.Array {
	return ports.Array{Shape: []int{rows, columns}, Values: stack[index*rows*columns:][:rows*columns]}
}

func normalNoise(length int) []float64 {
	random, noise := rand.New(rand.NewPCG(1, 1)), make([]float64, length)
	for i := range noise {
		noise[i] = random.NormFloat64()
	}
	return noise
}
