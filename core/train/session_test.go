package train

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// painter labels each picture by a function, and counts them.
type painter struct {
	paint func(picture.Picture) picture.Picture
	asked int
}

func (p *painter) Label(_ context.Context, request ports.TeacherRequest) (labels []picture.Picture, _ error) {
	for _, source := range request.Pictures {
		labels = append(labels, p.paint(source))
		p.asked++
	}
	return labels, nil
}

func itself(p picture.Picture) picture.Picture { return p }

// newSession has 22 pictures in batches of 8, which it does not standardise.
func newSession(t *testing.T, teacher ports.Teacher) *Session {
	compute, plugins := rig.Start(t)
	return newSessionOn(t, compute, plugins, teacher)
}

func newSessionOn(t *testing.T, compute ports.Compute, plugins ports.Plugins, teacher ports.Teacher) *Session {
	data := rig.Cycle(22)
	spec := model.Spec{Backbone: "icpnet", Options: rig.Tiny(), Classes: data.Classes(), Mean: []float64{0}, Deviation: []float64{1}}
	s := &Session{
		Seed: 1, Data: data, Model: rig.Must(model.New(t.Context(), compute, plugins, spec))(t),
		Settings: Settings{Epochs: 3, Batch: 8, Flip: true, Optimizer: descent.Optimizer{Name: descent.AdamW, Rate: 2e-3, Momentum: 0.9, Beta2: 0.999, Epsilon: 1e-8}},
	}
	for i, name := range []string{"cross-entropy", "hed"} {
		s.Losses = append(s.Losses, Loss{Name: name, Plugin: rig.Must(plugins.Loss(t.Context(), name))(t), Weight: []float64{1, 0.01}[i]})
	}
	if teacher != nil {
		s.Labels = NewLabels("painter", teacher, nil, 32)
	}
	if err := s.Model.Initialise(s.Seed); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func run(t *testing.T, s *Session, judge Judge) (results.Training, error) {
	if _, err := s.Open(t.Context()); err != nil {
		return results.Training{}, err
	}
	if judge.Keep == nil {
		judge.Keep = func(ports.Weights) error { return nil }
	}
	return s.Run(t.Context(), judge, rig.Silent{})
}

func TestEachEpochShowsEveryPictureOnceWithItsOwnLabels(t *testing.T) {
	teacher := &painter{paint: itself}
	s := newSession(t, teacher)
	rig.Must(s.Open(t.Context()))(t)
	var order, sizes []int
	flips := 0
	for step, err := range s.Steps(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, len(step.Classes))
		if !slices.Equal(step.Edges.Pixels, step.Pictures.Pixels) {
			t.Fatal("a label does not match its picture")
		}
		for i, class := range step.Classes {
			index := int(step.Pictures.Pixels[i*1024+1023])
			if order = append(order, index); int(class) != index%3 {
				t.Fatalf("picture %d has class %v", index, class)
			}
			flips += int(step.Flips[i])
		}
	}
	if !slices.Equal(sizes, slices.Repeat([]int{8, 8, 6}, 3)) || teacher.asked != 22 || flips < 20 || flips > 46 {
		t.Errorf("batches %v, %d labels fetched, %d of 66 flipped", sizes, teacher.asked, flips)
	}
	for epoch := range slices.Chunk(order, 22) {
		if len(slices.Compact(slices.Sorted(slices.Values(epoch)))) != 22 {
			t.Error("an epoch repeats a picture:", epoch)
		}
	}
	if slices.Equal(order[:22], order[22:44]) {
		t.Error("two epochs have one order")
	}
}

func TestTheBestEpochIsKeptAsItAppearsAndRestored(t *testing.T) {
	s, scores := newSession(t, &painter{paint: itself}), []int{5, 7, 7, 6}
	s.Epochs = len(scores)
	var kept []ports.Weights
	course := rig.Must(run(t, s, Judge{
		Score: func(context.Context) (results.Score, error) {
			defer func() { scores = scores[1:] }()
			return results.NewScore(scores[0], 10), nil
		},
		Keep: func(weights ports.Weights) error { kept = append(kept, weights); return nil },
	}))(t)
	if course.ChosenEpoch != 3 || len(kept) != 3 || reflect.DeepEqual(kept[1], kept[2]) || !reflect.DeepEqual(kept[2], rig.Must(s.Model.Weights())(t)) {
		t.Errorf("chose epoch %d and kept %d", course.ChosenEpoch, len(kept))
	}
	first, last, windows := course.Epochs[0], course.Epochs[3], course.Windows
	if last.Loss >= first.Loss || last.Accuracy <= first.Accuracy || len(windows) != 12 || windows[11].Epochs != 4 {
		t.Errorf("from %+v to %+v in %d windows", first, last, len(windows))
	}
	if mean := (8*windows[0].Loss + 8*windows[1].Loss + 6*windows[2].Loss) / 22; !near(first.Loss, mean) {
		t.Errorf("the epoch's loss is %v, and its pictures' mean %v", first.Loss, mean)
	}
}

func load(t *testing.T, s *Session, draws ...draw) *Batch {
	batch, l := new(Batch), loader{Session: s, withEdges: true, packer: model.NewPacker(s.Model.Input())}
	if err := l.fill(t.Context(), batch, draws); err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestAFlipMirrorsThePictureAndItsLabel(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	batch := load(t, s, draw{index: 0}, draw{index: 1, flip: 1})
	var mirrored []float32
	for _, p := range []picture.Picture{rig.Must(s.Data.Picture(0))(t), rig.Must(s.Data.Picture(1))(t).Flip()} {
		for _, level := range p.Pixels {
			mirrored = append(mirrored, float32(level)/255)
		}
	}
	raw, prepared := NewStepper(s.Model, s.Losses, s.Optimizer, 1), NewStepper(s.Model, s.Losses, s.Optimizer, 1)
	defer raw.Close()
	defer prepared.Close()
	given := map[string][]float32{ports.InputImage: mirrored, ports.TargetEdges: mirrored, ports.TargetClass: batch.Classes}
	if got, want := rig.Must(raw.Step(t.Context(), batch, 0))(t), rig.Must(prepared.Update(t.Context(), given, 0))(t); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, want %+v", got, want)
	}
}

// small has its pictures at 12 × 12.
type small struct{ ports.Dataset }

func (d small) Picture(index int) (picture.Picture, error) {
	p, err := d.Dataset.Picture(index)
	return p.Resize(12, 12), err
}

func TestAStepMovesRawPicturesInAndAFewNumbersOut(t *testing.T) {
	compute, plugins := rig.Start(t)
	meter := &rig.Meter{Compute: compute}
	s := newSessionOn(t, meter, plugins, &painter{paint: func(p picture.Picture) picture.Picture { return p.Resize(32, 32) }})
	s.Data = small{s.Data}
	rig.Must(s.Open(t.Context()))(t)
	meter.Up, meter.Down = 0, 0
	for step, err := range s.Steps(t.Context()) {
		// A sample has a picture and a label, each with its flip, and a class and two dropout keys.
		const sample, settings, logits, losses = 12*12 + 1 + 32*32 + 1 + 3*4, 3 * 4, 3 * 4, 3 * 4
		if count := len(step.Classes); err != nil || meter.Up != count*sample+settings || meter.Down != count*logits+losses {
			t.Fatalf("step %d: %+v, %v", step.Taken, meter, err)
		}
		meter.Up, meter.Down = 0, 0
	}
	if meter.Programs != 2*3 {
		t.Errorf("%d programs for two sizes of batch", meter.Programs)
	}
}

func TestDropoutChangesWithTheStepAndTheSeed(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	batch := load(t, s, draw{index: 0}, draw{index: 1})
	twoLosses := func(seed uint64) [2]float64 {
		stepper := NewStepper(s.Model, s.Losses, s.Optimizer, seed)
		defer stepper.Close()
		return [2]float64{rig.Must(stepper.Step(t.Context(), batch, 0))(t).Loss, rig.Must(stepper.Step(t.Context(), batch, 0))(t).Loss}
	}
	if a, again, b := twoLosses(1), twoLosses(1), twoLosses(2); a != again || a[0] == a[1] || a[0] == b[0] {
		t.Error(a, again, b)
	}
}

func TestFaultsOfTheTeacherAndTheRateAreNamed(t *testing.T) {
	_, err := run(t, newSession(t, nil), Judge{})
	expectBadInput(t, err, "loss hed needs edge labels")

	s := newSession(t, &painter{paint: itself})
	s.Optimizer = descent.Optimizer{Name: descent.SGD, Rate: 1e30}
	_, err = run(t, s, Judge{})
	expectBadInput(t, err, "training diverged")

	_, err = run(t, newSession(t, &painter{paint: func(picture.Picture) picture.Picture { return picture.New(8, 8, 1) }}), Judge{})
	if err == nil || err.Error() != "teacher painter gave a label that is not a grey picture of 32 × 32" {
		t.Error(err)
	}
}

func TestCancellingEndsTheSteps(t *testing.T) {
	s := newSession(t, &painter{paint: itself})
	rig.Must(s.Open(t.Context()))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range s.Steps(ctx) {
		errs = append(errs, err)
		cancel()
	}
	if len(errs) != 2 || !errors.Is(errs[1], context.Canceled) {
		t.Error(errs)
	}
}

func TestTheValidationSplitFollowsTheSeed(t *testing.T) {
	held := func(seed uint64) (marks []uint8) {
		training, validation, err := HoldOut(rig.Cycle(90), 0.1, seed)
		if err != nil || training.Len() != 81 || validation.Len() != 9 {
			t.Fatal(training, validation, err)
		}
		for i := range validation.Len() {
			marks = append(marks, rig.Must(validation.Picture(i))(t).Pixels[1023])
		}
		return marks
	}
	if first := held(1); !slices.Equal(first, held(1)) || slices.Equal(first, held(2)) {
		t.Error(first, held(2))
	}
	_, _, err := HoldOut(rig.Cycle(1), 0.1, 1)
	expectBadInput(t, err, "leaves none")
}
