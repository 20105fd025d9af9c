package benchmark

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/percept-vision/percept/adapters/partfiles"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// tiring answers by a picture's pixels and its place in the batch, and fails after so many batches.
type tiring struct {
	ports.Observer
	left, shown int
}

var errTired = errors.New("tired")

func (o *tiring) Observe(_ context.Context, pictures []picture.Picture, _ ...string) (map[string]ports.Array, error) {
	if o.left--; o.left < 0 {
		return nil, errTired
	}
	logits := ports.Array{Shape: []int{len(pictures), len(o.Classes())}}
	for i, p := range pictures {
		for class := range o.Classes() {
			logits.Values = append(logits.Values, float32(p.Pixels[(100*class+7*i)%len(p.Pixels)])/255+float32(class*i)/64)
		}
	}
	o.shown += len(pictures)
	return map[string]ports.Array{ports.OutputLogits: logits}, nil
}

func TestASheetGoesOnFromItsLastChunk(t *testing.T) {
	set := drawn(rig.Cycle(figureChunk + 5))
	battery := stimuli.Battery{Conditions: []stimuli.Grating{{Interval: 4, Direction: stimuli.Vertical}, {Interval: 4, Direction: stimuli.Vertical, Deleted: 0.5}}}
	whole := &tiring{Observer: memoriser{}, left: 100}
	want := rig.Must(ShowGratings(t.Context(), whole, set, battery, nil, func(int) {}))(t)

	parts, broken := partfiles.New(t.TempDir(), 0), &tiring{Observer: memoriser{}}
	// The first chunk of figures takes 8 batches and the second one, and the drawn stimuli take 9.
	for _, batches := range []int{0, 8, 2, 3} {
		broken.left = batches
		if _, err := ShowGratings(t.Context(), broken, set, battery, parts, func(int) {}); !errors.Is(err, errTired) {
			t.Fatal(err)
		}
	}
	broken.left = 5
	if got := rig.Must(ShowGratings(t.Context(), broken, set, battery, parts, func(int) {}))(t); !reflect.DeepEqual(got, want) || broken.shown != whole.shown {
		t.Errorf("the sheet differs, or %d stimuli were shown and not %d", broken.shown, whole.shown)
	}
}
