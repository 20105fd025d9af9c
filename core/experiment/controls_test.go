package experiment_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// sampler answers 1 if the first pixel is lit, and otherwise 0. Blocks leave that pixel in the ground.
type sampler struct{ witness }

func (s *sampler) Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]ports.Array, error) {
	outputs, err := s.witness.Observe(ctx, pictures, names...)
	for i, p := range pictures {
		outputs[ports.OutputLogits].Row(i)[1] = float32(p.Pixels[0])
	}
	return outputs, err
}

func control(t *testing.T, observer ports.Observer, data ports.Dataset, change func(*experiment.EvaluationConfig)) (experiment.Evaluation, int) {
	lab, config := experiment.Lab{Progress: rig.Silent{}}, experiment.DefaultEvaluation()
	change(&config)
	exam := rig.Must(lab.SetExam(t.Context(), observer, experiment.Data{Test: data}, config, 0))(t)
	return rig.Must(lab.Evaluate(t.Context(), observer, exam))(t), exam.Stimuli()
}

func warnsOfOffset(e experiment.Evaluation) bool {
	return slices.ContainsFunc(e.Warnings, func(warning string) bool { return strings.Contains(warning, "grating score depends") })
}

func TestAnObserverThatSamplesOnePixelFailsAtOneOffsetOfEachCondition(t *testing.T) {
	data := make(rig.Blocks, 30)
	e, _ := control(t, &sampler{witness{classes: data.Classes()}}, data, func(c *experiment.EvaluationConfig) { c.ControlParts = []string{"offsets"} })
	c, want := e.Gratings.Controls, 1-(1.0/4+1.0/6+1.0/8+1.0/10+1.0/12+1.0/14)/6
	// Moving the lines by one pixel does not find it.
	if e.Gratings.Published.Mean != 1 || e.Gratings.Moved.Mean != 1 || !warnsOfOffset(e) || c.Curves != nil || c.Weakening != nil {
		t.Errorf("%+v: %q", c, e.Warnings)
	}
	if o := c.Offsets; math.Abs(o.Mean.Mean-want) > 1e-12 || o.Worst.Mean != 0 || o.Dependence.Spread.Mean != 1 || o.Lowest.Place() != "ag_i4_hor at offset 2" {
		t.Errorf("%+v", o)
	}
	for _, sweep := range c.Offsets.Conditions {
		if len(sweep.Scores) != int(sweep.Interval) || 2*sweep.Worst.Offset != int(sweep.Interval) {
			t.Errorf("%+v", sweep)
		}
	}
}

func TestTheControlsShowNothingTwiceAndSpareASteadyObserver(t *testing.T) {
	data := rig.Blocks{0, 0, 0, 1, 1, 1, 2, 2, 2}
	steady := &witness{classes: data.Classes(), answer: 1}
	e, planned := control(t, steady, data, func(c *experiment.EvaluationConfig) { c.Controls, c.PerControl = true, 3 })
	c, own := e.Gratings.Controls, e.Predictions.Sheets[2]
	if want := 9*48 + 3*(378-48); planned != want || len(steady.seen) != 9+want || own.Pictures[1].Name != "3" {
		t.Errorf("%d planned and %d seen, of %+v", planned, len(steady.seen), own.Pictures)
	}
	for _, form := range own.Forms {
		if slices.Contains(e.Predictions.Sheets[1].Forms, form) {
			t.Errorf("%v was shown twice", form)
		}
	}
	// A third is right only if the rows taken from the gratings' sheet are those of the same pictures.
	if c.Pictures != 3 || c.Offsets.Lowest.Correct != 1 || c.Curves.Mean.Mean != 1.0/3 || c.Curves.Conditions != 130 || len(c.Weakening) != 3 {
		t.Errorf("%+v", c)
	}
	if warnsOfOffset(e) || c.Offsets.Dependence.Detected || c.NoKanizsa == "" {
		t.Errorf("%+v: %q", c, e.Warnings)
	}
}

func TestAMeanOverUnpublishedConditionsIsSaidToBeSo(t *testing.T) {
	data := rig.Blocks{0, 1}
	for name, unpublished := range map[string]bool{"ag_i8_ver": false, "ag_i5_hor": true, "ag_i8_a30": true, "ag_i8_hor_dark": true} {
		e, _ := control(t, &witness{classes: data.Classes()}, data, func(c *experiment.EvaluationConfig) { c.Conditions = []string{"ag_i4_hor", name} })
		if strings.Contains(strings.Join(e.Warnings, " "), "beyond the 24 published ones, such as "+name) != unpublished {
			t.Errorf("%s: %q", name, e.Warnings)
		}
	}
}

func TestBadFactorsAreRefusedByName(t *testing.T) {
	for words, change := range map[string]func(*experiment.EvaluationConfig){
		"an angle must":      func(c *experiment.EvaluationConfig) { c.Angles = []float64{math.NaN()} },
		`"hor"?`:             func(c *experiment.EvaluationConfig) { c.Directions = []string{"horz"} },
		"an interval must":   func(c *experiment.EvaluationConfig) { c.Intervals = []float64{math.Inf(1)} },
		"interval of 4":      func(c *experiment.EvaluationConfig) { c.Lines.Width = 4 },
		"more than 0":        func(c *experiment.EvaluationConfig) { c.Lines.Contrast = 0 },
		"unknown polarity":   func(c *experiment.EvaluationConfig) { c.Lines.Polarity = "black" },
		"the offset must":    func(c *experiment.EvaluationConfig) { c.Offset = math.NaN() },
		`"offsets"?`:         func(c *experiment.EvaluationConfig) { c.ControlParts = []string{"offset"} },
		"turned off":         func(c *experiment.EvaluationConfig) { c.Controls, c.Gratings = true, false },
		"give either names":  func(c *experiment.EvaluationConfig) { c.Conditions, c.Lines.Gap = []string{"ag_i8_hor"}, 2 },
		"more than 10000":    func(c *experiment.EvaluationConfig) { c.Controls, c.Intervals = true, []float64{1000, 1001, 1002} },
		"not a condition's ": func(c *experiment.EvaluationConfig) { c.Conditions = []string{"i8"} },
	} {
		config := experiment.DefaultEvaluation()
		if change(&config); !ports.IsBadInput(config.Check()) || !strings.Contains(config.Check().Error(), words) {
			t.Errorf("got %v, want %s", config.Check(), words)
		}
	}
}
