package experiment

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// The parts of the control battery.
const (
	offsetsPart   = "offsets"
	curvesPart    = "curves"
	weakeningPart = "weakening"
	kanizsaPart   = "kanizsa"
)

var controlParts = []string{offsetsPart, curvesPart, weakeningPart, kanizsaPart}

func (c EvaluationConfig) hasControls() bool { return c.Controls || len(c.ControlParts) > 0 }

func (c EvaluationConfig) has(part string) bool {
	return slices.Contains(c.ControlParts, part) || c.Controls && len(c.ControlParts) == 0
}

// controls is a control battery with the pictures to show in it.
type controls struct {
	stimuli.Controls
	// indices are in the gratings' set, and unshown are the gratings that its own battery lacks.
	indices []int
	unshown []stimuli.Grating
	kanizsa bool
}

// controlBattery takes the curves in the chosen directions that are published, or else in all four.
func (c EvaluationConfig) controlBattery() (battery stimuli.Controls) {
	directions := slices.DeleteFunc(c.directions(), func(d stimuli.Direction) bool { return !d.Published() })
	if len(directions) == 0 {
		directions = stimuli.PublishedDirections()
	}
	if c.has(offsetsPart) {
		battery.Offsets = c.battery().Conditions
	}
	if c.has(curvesPart) {
		battery.Curves = stimuli.Curves(directions)
	}
	if c.has(weakeningPart) {
		battery.Weakening = stimuli.Weakening(directions)
	}
	return battery
}

// planControls takes only pictures whose masks were kept.
func (g *gratings) planControls(config EvaluationConfig) *controls {
	c := &controls{Controls: config.controlBattery(), kanizsa: config.has(kanizsaPart)}
	for _, index := range subset.FirstIndices(subset.Of(g.set, g.kept), config.PerControl) {
		c.indices = append(c.indices, g.kept[index])
	}
	c.unshown = benchmark.Unshown(g.set, g.battery, c.Controls)
	return c
}

func (c *controls) stimuli() int {
	if c == nil {
		return 0
	}
	return len(c.indices) * len(c.unshown)
}

// scoreControls reads from the gratings' sheet every response that it already has.
func (l Lab) scoreControls(ctx context.Context, observer ports.Observer, exam Exam, sheet benchmark.Sheet, e *Evaluation) error {
	c, task := exam.controls, l.Progress.Start("Controls", exam.controls.stimuli())
	defer task.End()
	own, joined, err := sheet.ShowControls(ctx, observer, exam.gratings.set, c.indices, c.unshown, resume.Under(l.parts, "controls"), task.Advance)
	if err != nil {
		return err
	}
	e.Gratings.Controls, e.Predictions.Sheets = new(joined.Controls(c.Controls)), append(e.Predictions.Sheets, own.Sheet)
	return nil
}

func (e *Evaluation) addKanizsa(ctx context.Context, observer ports.Observer, exam Exam) (err error) {
	switch {
	case !exam.controls.kanizsa:
	case exam.Edges:
		e.Gratings.Controls.Kanizsa, e.Kanizsa, err = benchmark.Kanizsa(ctx, observer)
	default:
		e.Gratings.Controls.NoKanizsa = "The Kanizsa figures were not shown: the model has no edge map, or one that nothing has trained."
	}
	return err
}

// offsetWarnings go by all offsets if those raise an alarm, and else by the move of one pixel, which
// may have had more pictures.
func offsetWarnings(battery results.Gratings) []string {
	if c := battery.Controls; c != nil && c.Offsets != nil && c.Offsets.Dependence.Matters {
		return []string{c.Offsets.Dependence.Sentence}
	}
	return movedWarnings(battery)
}
