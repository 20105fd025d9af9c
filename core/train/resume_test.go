package train

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// stopper is a Progress that calls stop after each step.
type stopper struct {
	ports.Task
	stop func()
}

func (s stopper) Start(title string, total int) ports.Task {
	return stopper{rig.Silent{}.Start(title, total), s.stop}
}

func (s stopper) Advance(int) { s.stop() }

// afresh leaves a session as a new process would find it, without compiling it again.
func afresh(t *testing.T, s *Session, parts ports.Parts) {
	s.Parts = parts
	if err := errors.Join(s.Model.Initialise(s.Seed), s.stepper.reset()); err != nil {
		t.Fatal(err)
	}
}

func TestTrainingThatStopsAfterEveryStepEndsAsUnbrokenTrainingDoes(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	s.Schedule = Schedule{Name: Cosine}
	rig.Must(s.Open(t.Context()))(t)
	var kept ports.Weights
	sit := func(ctx context.Context, parts ports.Parts, progress ports.Progress) (results.Training, ports.Weights, error) {
		afresh(t, s, parts)
		course, err := s.Run(ctx, Judge{
			Score: func(ctx context.Context) (results.Score, error) {
				return results.NewScore([]int{5, 7, 6}[s.stepper.taken/3-1], 10), ctx.Err()
			},
			Keep: func(weights ports.Weights) error { kept = weights; return nil },
		}, progress)
		return course, rig.Must(s.Model.Weights())(t), err
	}
	want, best, err := sit(t.Context(), nil, rig.Silent{})
	if err != nil || want.ChosenEpoch != 2 {
		t.Fatal(want, err)
	}
	parts := partfiles.New(t.TempDir(), 0)
	for range 9 {
		ctx, cancel := context.WithCancel(t.Context())
		if _, _, err := sit(ctx, parts, stopper{stop: cancel}); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	// The first judges the last epoch, and the second finds nothing to do.
	for range 2 {
		got, weights, err := sit(t.Context(), parts, stopper{stop: func() { t.Error("a step was taken again") }})
		if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(weights, best) || !reflect.DeepEqual(kept, best) {
			t.Fatalf("%v\n%+v\n%+v", err, got, want)
		}
	}
}

// overflowing is a loss that is infinite for a batch of 2, which is an epoch's last.
type overflowing struct{}

func (overflowing) Build(_ context.Context, request ports.LossRequest) (graph.Program, error) {
	logits := request.Outputs[ports.OutputLogits]
	value := graph.New().Full(map[int]float64{2: math.Inf(1)}[logits[0]], 1)
	return graph.Program{Outputs: map[string]*graph.Node{ports.OutputLoss: value}}, nil
}

func TestDivergenceIsPlacedAndTheLastGoodWeightsAreKept(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	s.Losses, s.Batch = append(s.Losses, Loss{Name: "overflowing", Plugin: overflowing{}, Weight: 1}), 4
	rig.Must(s.Open(t.Context()))(t)
	var want ports.Weights
	for step, err := range s.Steps(t.Context()) {
		if want = rig.Must(s.Model.Weights())(t); rig.Must(step, err)(t).Taken == 4 {
			break
		}
	}
	// With no save it starts again, and with one it goes on from there.
	for _, savedAt := range []int{0, 2} {
		parts, steps := &dueOnce{Parts: partfiles.New(t.TempDir(), 0)}, 0
		afresh(t, s, parts)
		var got ports.Weights
		_, err := s.Run(t.Context(), Judge{KeepLastGood: func(weights ports.Weights) (string, error) { got = weights; return "here", nil }},
			stopper{stop: func() { steps++; parts.due = steps == savedAt }})
		for _, words := range []string{"in epoch 1, at step 6", "loss overflowing is +Inf;", `from after step 4, are in "here"`} {
			expectBadInput(t, err, words)
		}
		if !reflect.DeepEqual(got, want) || steps != 5+4-savedAt {
			t.Errorf("other weights were kept, after %d steps in all", steps)
		}
	}
}

type dueOnce struct {
	ports.Parts
	due bool
}

func (d *dueOnce) Due() bool { return d.due }

func TestASaveDownloadsIntoOneBuffer(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	reader := s.Model.Reader()
	for _, name := range s.Model.Names() {
		rig.Must(reader.Get(name))(t)
	}
	var first *float32
	for _, name := range s.Model.Names() {
		array := rig.Must(reader.Get(name))(t)
		if first = cmp.Or(first, &array.Values[0]); first != &array.Values[0] || !reflect.DeepEqual(array, rig.Must(s.Model.Get(name))(t)) {
			t.Error(name)
		}
	}
}
