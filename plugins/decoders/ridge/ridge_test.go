package ridge_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/plugins/decoders/ridge"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func must[T any](value T, err error) func(*testing.T) T { return rig.Must(value, err) }

type matrixBrain struct {
	ports.Brain
	matrix *mat.Dense
}

func (b matrixBrain) Read(_ context.Context, rows, columns []int, into []float64) error {
	for i := range into {
		into[i] = b.matrix.At(rows[i/len(columns)], columns[i%len(columns)])
	}
	return nil
}

func inItsProcess(t *testing.T) ports.Decoder {
	_, plugins := rig.Start(t)
	return must(plugins.Decoder(t.Context(), "ridge"))(t)
}

func variant(area []int, alpha float64, voxels int, zscore bool) ports.Variant {
	return ports.Variant{Area: area, Options: ports.Options{"alpha": alpha, "voxels": voxels, "zscore": zscore}}
}

// grid has weak and strong penalties, with and without z-scoring.
func grid(area []int, counts ...int) (variants []ports.Variant) {
	for _, count := range counts {
		for _, alpha := range []float64{0.01, 100} {
			variants = append(variants, variant(area, alpha, count, true), variant(area, alpha, count, false))
		}
	}
	return variants
}

func matchesTheOracle(t *testing.T, decoder ports.Decoder) {
	for name, c := range map[string]struct {
		simulation
		counts []int
	}{
		"tall":                   {simulation{150, 150, 70, 5, 0, 1, 1}, []int{1, 55, 0, 99}},
		"raw, with repeats":      {simulation{150, 40, 70, 5, 10000, 1, 1}, []int{20, 0}},
		"raw and wide":           {simulation{30, 30, 90, 5, 10000, 100, 1}, []int{10, 50, 0}},
		"nearly square":          {simulation{60, 45, 90, 5, 10000, 30, 1}, []int{58, 59, 60, 61}},
		"nearly without noise":   {simulation{80, 80, 50, 5, 10000, 30, 1e-3}, []int{30, 0}},
		"few units, many voxels": {simulation{60, 25, 900, 2, 10000, 10, 1}, []int{20}},
		"ample and smooth":       {simulation{400, 400, 60, 4, 10000, 30, 0.02}, []int{50}},
		"many units":             {simulation{20, 20, 30, 300, 5, 1, 1}, []int{0}},
	} {
		t.Run(name, func(t *testing.T) {
			all := lists.Sequence(c.voxels)
			t.Logf("the worst error is %.1e", c.make(1).check(t, decoder, append(grid(all, c.counts...), grid(all[7:19], 5, 0)...)...))
		})
	}
}

func TestItMatchesTheOracle(t *testing.T) { matchesTheOracle(t, inItsProcess(t)) }

func TestDeadUnitsAndConstantOrEqualVoxels(t *testing.T) {
	s := simulation{50, 20, 24, 4, 10000, 5, 1}.make(2)
	for i := range s.brain.RawMatrix().Rows {
		row := s.brain.RawRowView(i)
		row[0], row[5], row[23], row[9] = 0, 10000.125, 7, row[8]
	}
	for i := range s.targets.Shape[0] {
		s.targets.Row(i)[0], s.targets.Row(i)[1] = 0, 2.5
	}
	s.check(t, inItsProcess(t), grid(lists.Sequence(24), 3, 22, 0)...)
}

// The first two voxels are equal in float32.
func TestCloseScoresAreRankedInFloat64(t *testing.T) {
	decoder := inItsProcess(t)
	for seed := range uint64(4) {
		s := simulation{40, 40, 2, 4, 0, 1, 1}.make(seed)
		for i := range 40 {
			s.brain.Set(i, 1, s.brain.At(i, 0)+1e-10*s.brain.At(i, 1))
		}
		s.check(t, decoder, variant([]int{0, 1}, 1, 1, true))
	}
}

func begin(t *testing.T, decoder ports.Decoder, s study) *decoding.Session {
	session := must(decoding.Begin(t.Context(), decoder, matrixBrain{matrix: s.brain}, lists.Sequence(len(s.stimuli)), lists.Sequence(s.brain.RawMatrix().Cols), s.stimuli, 0))(t)
	t.Cleanup(session.Close)
	return session
}

// The arrays are larger than the blocks in which they cross.
func TestThreadsAndProcessesChangeNoBit(t *testing.T) {
	s, all := simulation{900, 850, 700, 1300, 100, 1, 1}.make(3), lists.Sequence(700)
	variants := []ports.Variant{variant(all, 100, 20, true), variant(all, 100, 0, false)}
	want := must(begin(t, inItsProcess(t), s).Fit(t.Context(), s.targets, variants))(t)
	for _, threads := range []int{1, 5} {
		t.Run(fmt.Sprint(threads), func(t *testing.T) {
			device := must(cpu.New(cpu.Options{Threads: threads}))(t)
			t.Cleanup(device.Close)
			ridge.Plugin.UseCompute(device)
			if got := must(begin(t, ridge.Plugin, s).Fit(t.Context(), s.targets, variants))(t); !slices.EqualFunc(got, want, same) {
				t.Error("the decoders differ")
			}
		})
	}
}

func same(a, b ports.LinearUnits) bool {
	return slices.Equal(a.Voxels, b.Voxels) && slices.Equal(a.Weights, b.Weights) && slices.Equal(a.Biases, b.Biases)
}

// The second fit is large enough to make a Gram matrix of all the voxels, and the others are not.
func TestEarlierFitsChangeNoBit(t *testing.T) {
	s, all := simulation{300, 100, 200, 20, 100, 1, 1}.make(5), lists.Sequence(200)
	session, few := begin(t, inItsProcess(t), s), []ports.Variant{variant(all, 100, 10, true)}
	want := must(session.Fit(t.Context(), s.targets, few))(t)
	must(session.Fit(t.Context(), s.targets, []ports.Variant{variant(all, 100, 100, true)}))(t)
	if got := must(session.Fit(t.Context(), s.targets, few))(t); !slices.EqualFunc(got, want, same) {
		t.Error("the decoders differ")
	}
}

func TestAFailedSessionLeavesOthersAlone(t *testing.T) {
	decoder, s, all := inItsProcess(t), simulation{30, 30, 20, 3, 0, 1, 1}.make(4), lists.Sequence(20)
	bad, cancelled := begin(t, decoder, s), begin(t, decoder, s)
	if _, err := bad.Fit(t.Context(), s.targets, []ports.Variant{variant(all, 0, 5, true)}); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "alpha must be above 0") {
		t.Errorf("an alpha of 0 gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := cancelled.Fit(ctx, s.targets, grid(all, 5)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}
	s.check(t, decoder, grid(all, 5)...)
}

func TestMoreThanFitsInMemoryIsRefused(t *testing.T) {
	_, err := inItsProcess(t).Begin(t.Context(), ports.Training{Voxels: 1 << 30, Stimuli: make([]int, 1<<20)})
	if !ports.IsBadInput(err) || !strings.Contains(err.Error(), "choose a smaller ROI") {
		t.Errorf("got %v", err)
	}
}
