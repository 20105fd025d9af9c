package reconstruct

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

type onStep func(step int)

func (f onStep) AddScalars(_ string, step int, _ map[string]float64) error { f(step); return nil }

func TestInterruptedTrainingTakesNoStepTwice(t *testing.T) {
	b := newBench(t, 1)
	lesson := b.lesson(ports.Options{"steps": 5, "batch": 4, "feature_loss": 0, "adversarial_loss": 0})
	want := rig.Must(b.Train(t.Context(), lesson))(t)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var steps []int
	lesson.Parts, lesson.Scalars = partfiles.New(t.TempDir(), time.Hour), onStep(func(step int) {
		if steps = append(steps, step); step == 2 {
			interrupt()
		}
	})
	if _, err := b.Train(ctx, lesson); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if got := rig.Must(b.Train(t.Context(), lesson))(t); !reflect.DeepEqual(got, want) || !slices.Equal(steps, []int{1, 2, 3, 4, 5}) {
		t.Errorf("after the steps %v, the weights or the status differ: %s, and %s", steps, got.Status, want.Status)
	}
}

func TestFinishedPicturesAreNotMadeAgain(t *testing.T) {
	b := newBench(t, 1)
	request := Request{Generator: "icnn", Options: ports.Options{"iterations": 1, "batch": 2}, Backbone: b.backbone, Layers: b.layers("conv1")}
	want, _, err := b.try(request)
	if err != nil {
		t.Fatal(err)
	}
	// No generator would make these, and they end within a batch.
	copy(want, slices.Repeat([]picture.Picture{picture.New(2, 1, 1)}, 3))
	request.Parts = partfiles.New(t.TempDir(), time.Hour)
	if err := resume.Store(request.Parts, "0", page{Pictures: want[:3]}); err != nil {
		t.Fatal(err)
	}
	if got, _, err := b.try(request); err != nil || !reflect.DeepEqual(got, want) {
		t.Error("the pictures differ", err)
	}
}
