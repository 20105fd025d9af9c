package benchmark

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// memoriser knows some pictures by heart, and gives class 2 for all others.
type memoriser struct {
	known map[string]int
	logit float32
}

func (memoriser) Classes() []string { return rig.Blocks{}.Classes() }
func (memoriser) Size() int         { return 48 }

func (m memoriser) Observe(_ context.Context, pictures []picture.Picture, _ ...string) (map[string]ports.Array, error) {
	logits := ports.Array{Shape: []int{len(pictures), 3}, Values: make([]float32, 3*len(pictures))}
	for i, p := range pictures {
		class, ok := m.known[string(p.Pixels)]
		if !ok {
			class = 2
		}
		logits.Row(i)[class] = m.logit
	}
	return map[string]ports.Array{ports.OutputLogits: logits}, nil
}

// drawn is the set of a data set's own figures.
func drawn(data ports.Dataset) stimuli.Set {
	return stimuli.Set{Dataset: data, Size: memoriser{}.Size(), Figures: data}
}

func scoreGratings(t *testing.T, observer ports.Observer, data ports.Dataset, advance func(int)) results.Gratings {
	battery := stimuli.Battery{Conditions: stimuli.Conditions()}
	return rig.Must(ShowGratings(t.Context(), observer, drawn(data), battery, nil, advance))(t).Gratings(battery)
}

func TestEachStimulusCountsInItsOwnConditionAndPosition(t *testing.T) {
	data, observer := rig.Blocks{0, 1, 1}, memoriser{map[string]int{}, 1}
	learn := func(index int, grating stimuli.Grating) {
		figure := stimuli.NewFigure(rig.Must(data.Picture(index))(t), observer.Size())
		observer.known[string(grating.Draw(figure).Pixels)] = data[index]
	}
	learn(0, stimuli.Grating{Interval: 6, Direction: stimuli.UpperLeft})
	learn(1, stimuli.Grating{Interval: 14, Direction: stimuli.Vertical, Offset: 1})
	shown := 0
	battery := scoreGratings(t, observer, data, func(n int) { shown += n })
	for _, c := range battery.Conditions {
		published := map[bool]int{true: 1}[c.Interval == 6 && c.Direction == "ul"]
		moved := map[bool]int{true: 2}[c.Interval == 14 && c.Direction == "ver"]
		if c.Published.Correct != published || c.Moved.Correct != moved || c.Moved.Total != 3 {
			t.Errorf("%+v", c)
		}
	}
	if len(battery.Conditions) != 24 || shown != 3*48 || battery.Published.Mean != 1.0/72 || battery.Moved.Mean != 2.0/72 || battery.Difference.Mean != 1.0/72 {
		t.Errorf("%d shown: %+v", shown, battery)
	}
}

// guesser draws nothing, and gives the class of each source's block in the first textures only.
type guesser struct{ memoriser }

func (g guesser) ObserveFigures(_ context.Context, sources []picture.Picture, _ []ports.Textures, note ports.FigureNote) (err error) {
	for i, source := range sources {
		logits := make([]float32, 3)
		logits[slices.Index(source.Pixels, 255)/320] = g.logit
		err = errors.Join(err, note(i, 0, logits))
	}
	return err
}

func TestAnObserverThatDrawsIsGivenTheSourcesAcrossChunks(t *testing.T) {
	data := rig.Cycle(figureChunk + 3)
	battery := scoreGratings(t, guesser{memoriser{logit: 1}}, data, func(int) {})
	if first := battery.Conditions[0]; first.Published.Correct != len(data) || first.Moved.Correct != 0 {
		t.Errorf("%+v", first)
	}
	if _, err := ShowGratings(t.Context(), guesser{memoriser{logit: float32(math.NaN())}}, drawn(data[:1]), stimuli.Battery{Conditions: stimuli.Conditions()}, nil, func(int) {}); !ports.IsBadInput(err) {
		t.Error(err)
	}
}

// The bounds are those of SciPy's ttest_rel(moved, published).confidence_interval().
func TestThePairedIntervalEqualsSciPys(t *testing.T) {
	change := []int{-12, 0, -12, -4, -4, -12}
	if got := estimate(change, 24, -1); math.Abs(got.Low+0.5380335584995346)+math.Abs(got.High+0.07307755261157656) > 1e-9 {
		t.Errorf("%+v", got)
	}
	if got := estimate(change[:1], 24, -1); got.Mean != -0.5 || math.Abs(got.Low+0.9875) > 1e-12 || math.Abs(got.High-0.9625) > 1e-12 {
		t.Errorf("one picture gives %+v", got)
	}
}

func TestPicturesThatAgreeStillLeaveDoubt(t *testing.T) {
	// Clopper and Pearson's bound for none of two.
	got := estimate([]int{0, 0}, 24, 0)
	if got.Low != 0 || math.Abs(got.High-0.841886) > 1e-6 {
		t.Errorf("%+v", got)
	}
}

func TestCleanCountsAcrossChunksAndRefusesNaN(t *testing.T) {
	data := rig.Cycle(2*Chunk + 2)
	if score := rig.Must(Clean(t.Context(), memoriser{logit: 1}, data, func(int) {}))(t); score != results.NewScore(22, 66) {
		t.Errorf("%+v", score)
	}
	if _, err := Clean(t.Context(), memoriser{logit: float32(math.NaN())}, data, func(int) {}); !ports.IsBadInput(err) {
		t.Error(err)
	}
}
