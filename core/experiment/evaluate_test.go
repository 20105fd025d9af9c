package experiment_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// witness keeps what it is shown, and always gives one answer.
type witness struct {
	classes []string
	answer  int
	seen    []string
}

func (w *witness) Classes() []string { return w.classes }
func (*witness) Size() int           { return 32 }

func (w *witness) Observe(_ context.Context, pictures []picture.Picture, _ ...string) (map[string]ports.Array, error) {
	logits := ports.Array{Shape: []int{len(pictures), len(w.classes)}, Values: make([]float32, len(pictures)*len(w.classes))}
	for i, p := range pictures {
		w.seen, logits.Row(i)[w.answer] = append(w.seen, string(p.Pixels)), 1
	}
	return map[string]ports.Array{ports.OutputLogits: logits}, nil
}

func (w *witness) sit(t *testing.T, data experiment.Data, masks string) experiment.Evaluation {
	lab, config := experiment.Lab{Progress: rig.Silent{}}, experiment.DefaultEvaluation()
	config.Masks, config.Intervals, config.Directions = masks, []float64{4}, []string{"hor"}
	return rig.Must(lab.Evaluate(t.Context(), w, rig.Must(lab.SetExam(t.Context(), w, data, config, 0))(t)))(t)
}

// firstGrating is what the witness should see after the clean pictures.
func firstGrating(t *testing.T) picture.Picture {
	return stimuli.Conditions()[0].Draw(stimuli.NewFigure(rig.Must(rig.Blocks{0}.Picture(0))(t), 32))
}

type inCategories struct{ ports.Dataset }

func (inCategories) Classes() []string { return benchmark.Categories() }

func TestAnImageNetModelSeesSilhouettesAndTheirGratingsInverted(t *testing.T) {
	const polarBear = 296
	blocks := rig.Blocks{0, 1, 1}
	model := &witness{classes: make([]string, 1000), answer: polarBear}
	e := model.sit(t, experiment.Data{Test: inCategories{subset.Changed(blocks, picture.Picture.Invert)}}, "auto")
	if e.Correct != 2 || e.Gratings.Conditions[0].Moved.Correct != 2 || !e.Gratings.DarkFigures || !strings.Contains(e.Warnings[1], "shown inverted") {
		t.Errorf("%+v", e)
	}
	if model.seen[0] != string(rig.Must(blocks.Picture(0))(t).Pixels) || model.seen[3] != string(firstGrating(t).Invert().Pixels) {
		t.Error("it was shown something else")
	}

	photographs := subset.Changed(blocks, func(p picture.Picture) picture.Picture { return relevel(p, 255, 100) })
	model.seen = nil
	if e = model.sit(t, experiment.Data{Test: inCategories{photographs}}, "auto"); model.seen[0][0] != 255 || !strings.Contains(e.Warnings[1], "not inverted") {
		t.Error(e.Warnings)
	}
}

// relevel gives a block's picture other levels. It keeps the last pixel, which tells it from the others.
func relevel(p picture.Picture, ground, figure uint8) picture.Picture {
	for i, level := range p.Pixels[:len(p.Pixels)-1] {
		p.Pixels[i] = map[bool]uint8{true: figure, false: ground}[level == 255]
	}
	return p
}

func TestOnePassScoresOtsusMasksWithTheFilterAndWithout(t *testing.T) {
	// The blocks are too dim for the published rule. Picture 1 has a second, so its mask is in pieces.
	dim := subset.Changed(rig.Blocks{0, 0, 1, 2}, func(p picture.Picture) picture.Picture {
		if p.Pixels[len(p.Pixels)-1] == 1 {
			copy(p.Pixels[16*32:], p.Pixels[:12*32])
		}
		return relevel(p, 0, 90)
	})
	model := &witness{classes: dim.Classes()}
	e := model.sit(t, experiment.Data{Test: dim, Fashion: true}, "auto")
	g, shown := e.Gratings, e.Predictions.Sheets[1].Pictures
	if len(model.seen) != 4+4*2 || model.seen[4] != string(firstGrating(t).Pixels) || !shown[1].Rejected || shown[0].Rejected || e.Stimuli.Name(1) != "2" {
		t.Errorf("%d seen, of %+v", len(model.seen), shown)
	}
	if first := g.Masks.Classes[0]; g.Published.Mean != 1.0/3 || g.Unfiltered.Published.Mean != 0.5 || g.Pictures != 3 || first.Kept != 1 || first.Total != 2 {
		t.Errorf("%+v, unfiltered %+v", g, g.Unfiltered)
	}
	if !slices.ContainsFunc(e.Warnings, func(warning string) bool { return strings.Contains(warning, "not the 8,916") }) {
		t.Error(e.Warnings)
	}
	if e = model.sit(t, experiment.Data{Test: dim, Fashion: true}, "threshold"); e.Gratings.Masks != nil || e.Gratings.Pictures != 4 {
		t.Errorf("%+v", e.Gratings)
	}
	// A dark figure on a ground that is itself below mid-grey.
	model.seen = nil
	model.sit(t, experiment.Data{Test: subset.Changed(rig.Blocks{0}, func(p picture.Picture) picture.Picture {
		p.Pixels[len(p.Pixels)-1] = 110
		return relevel(p, 110, 20)
	})}, "otsu")
	if model.seen[1] != string(firstGrating(t).Pixels) {
		t.Error("the dark figure was not found")
	}
}
