package ridge_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// simulation describes made-up activity: noise, and a few signals that all voxels and units share.
type simulation struct {
	samples, stimuli, voxels, units int
	offset, deviation, noise        float64
}

// study has samples to learn from, and then 16 to predict.
type study struct {
	brain   *mat.Dense
	stimuli []int
	targets ports.Array
}

const testSamples = 16

func (s simulation) make(seed uint64) study {
	const signals = 6
	random := rand.New(rand.NewPCG(seed, 2))
	normal := func(rows, columns int) *mat.Dense {
		m := mat.NewDense(rows, columns, nil)
		m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
		return m
	}
	latent, spread := normal(s.stimuli, signals), normal(2, s.voxels)
	var activity, features mat.Dense
	activity.Mul(latent, normal(signals, s.voxels))
	features.Mul(latent, normal(signals, s.units))
	made := study{brain: normal(s.samples+testSamples, s.voxels), stimuli: random.Perm(s.stimuli), targets: ports.Array{Shape: []int{s.stimuli, s.units}}}
	for len(made.stimuli) < s.samples+testSamples {
		made.stimuli = append(made.stimuli, random.IntN(s.stimuli))
	}
	made.brain.Apply(func(i, v int, noise float64) float64 {
		return s.offset*(1+spread.At(0, v)/10) + s.deviation*math.Exp(spread.At(1, v)/2)*(activity.At(made.stimuli[i], v)/3+s.noise*noise)
	}, made.brain)
	made.stimuli = made.stimuli[:s.samples]
	for _, value := range features.RawMatrix().Data {
		made.targets.Values = append(made.targets.Values, float32(max(0, value+random.NormFloat64()+1)))
	}
	return made
}

// oracle predicts one unit as FastL2LiR's source says, by a QR factorisation of the stacked problem.
func (s study) oracle(t *testing.T, unit int, area []int, alpha float64, count int, zscore bool) []float64 {
	n, y := len(s.stimuli), make([]float64, s.targets.Shape[0])
	for i := range y {
		y[i] = float64(s.targets.Row(i)[unit])
	}
	standardise := func(values []float64, from int) (mean, deviation float64) {
		if mean, deviation = 0, 1; zscore {
			mean, deviation = stat.MeanStdDev(values[:from], nil)
		}
		for i := range values {
			values[i] = (values[i] - mean) / cmp.Or(deviation, 1)
		}
		return mean, deviation
	}
	yMean, yDeviation := standardise(y, len(y))
	trials := make([]float64, n)
	for i, stimulus := range s.stimuli {
		trials[i] = y[stimulus]
	}
	columns, scores := map[int][]float64{}, map[int]float64{}
	for _, v := range area {
		columns[v] = mat.Col(nil, v, s.brain)
		if standardise(columns[v], n); stat.PopVariance(columns[v][:n], nil) >= 1e-8 && stat.Variance(y, nil) > 0 {
			scores[v] = math.Abs(stat.Correlation(columns[v][:n], trials, nil))
		}
	}
	chosen := slices.SortedStableFunc(slices.Values(area), func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
	if count > 0 && count < len(area) {
		chosen = chosen[len(area)-count:]
	}
	k := len(chosen) + 1
	all, stacked := mat.NewDense(n+testSamples, k, slices.Repeat([]float64{1}, (n+testSamples)*k)), mat.NewDense(n+k, k, nil)
	for j, v := range chosen {
		all.SetCol(j, columns[v])
	}
	stacked.Copy(all.Slice(0, n, 0, k))
	for j := range k {
		stacked.Set(n+j, j, math.Sqrt(alpha))
	}
	var weights, predicted mat.VecDense
	if err := weights.SolveVec(stacked, mat.NewVecDense(n+k, append(trials, make([]float64, k)...))); err != nil {
		t.Fatal(err)
	}
	predicted.MulVec(all.Slice(n, n+testSamples, 0, k), &weights)
	want := predicted.RawVector().Data
	for i := range want {
		want[i] = want[i]*yDeviation + yMean
	}
	return want
}

// check fits, and returns the largest error of any variant's predictions as a share of their scale.
func (s study) check(t *testing.T, decoder ports.Decoder, variants ...ports.Variant) (worst float64) {
	t.Helper()
	rows, voxels := s.brain.Dims()
	brain, n := matrixBrain{matrix: s.brain}, len(s.stimuli)
	session := must(decoding.Begin(t.Context(), decoder, brain, lists.Sequence(n), lists.Sequence(voxels), s.stimuli, 0))(t)
	defer session.Close()
	for i, units := range must(session.Fit(t.Context(), s.targets, variants))(t) {
		v := variants[i]
		got := must(decoding.ReadActivity(t.Context(), brain, decoding.Singly(lists.Sequence(rows)[n:]), v.Area))(t).Predict(units)
		var miss, scale float64
		// The oracle is slow, so it sees the last units alone.
		for unit := max(0, units.Len()-4); unit < units.Len(); unit++ {
			for sample, want := range s.oracle(t, unit, v.Area, v.Options["alpha"].(float64), v.Options["voxels"].(int), v.Options["zscore"].(bool)) {
				miss, scale = max(miss, math.Abs(float64(got.Row(sample)[unit])-want)), max(scale, math.Abs(want))
			}
		}
		if worst = max(worst, miss/scale); !(miss/scale <= 1e-4) {
			t.Errorf("%v on %d voxels misses by %.2g of %.2g", v.Options, len(v.Area), miss, scale)
		}
	}
	return worst
}
