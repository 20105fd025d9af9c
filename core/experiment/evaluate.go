package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Evaluation is a model's score on clean pictures and, if it was asked for, on gratings.
type Evaluation struct {
	results.Score
	// GratingsOnly means that there were no clean pictures, so the score is that of the ready-made
	// gratings' conditions together.
	GratingsOnly bool `json:"gratings_only,omitempty"`
	// Classes are those that confusions number.
	Classes     []string            `json:"classes"`
	Confusion   results.Confusion   `json:"confusion,omitempty"`
	Gratings    *results.Gratings   `json:"gratings,omitempty"`
	Warnings    []string            `json:"warnings"`
	Predictions results.Predictions `json:"-"`
	// Stimuli has the pictures behind the grating scores. It is nil if there are none.
	Stimuli *stimuli.Set `json:"-"`
	// Kanizsa has those figures with their edge maps, if they were shown.
	Kanizsa []results.Sample `json:"-"`
}

// Exam is all that an observer will be shown, found and checked before it sees anything.
type Exam struct {
	// Edges means that the observer has an edge map that is worth showing. It is the caller's to set.
	Edges    bool
	data     Data
	gratings *gratings
	controls *controls
}

// SetExam prepares the data's test pictures for an observer. The seed is that of random lines.
func (l Lab) SetExam(ctx context.Context, observer ports.Observer, data Data, config EvaluationConfig, seed uint64) (_ Exam, err error) {
	if err := config.Check(); err != nil {
		return Exam{}, err
	}
	exam, classes := Exam{data: data}, observer.Classes()
	if data.Test != nil {
		classes = data.Test.Classes()
	}
	switch folder := cmp.Or(config.GratingFolder, data.GratingFolder); {
	case data.Test == nil && config.choosesMasks():
		err = noCleanPictures(data)
	case data.Test != nil && !config.Gratings:
	case folder != "" && !config.choosesMasks() && (config.hasControls() || config.Offset != 0):
		err = ports.BadInput("the controls and an offset need gratings that are drawn, and those in %q are ready-made: "+
			"give clean pictures and name a rule for masks, such as threshold", folder)
	case folder != "" && !config.choosesMasks():
		exam.gratings, err = l.openGratings(ctx, folder, classes, config, observer.Size())
	default:
		exam.gratings, err = l.findFigures(ctx, data, config, observer.Size(), seed)
		if err == nil && config.hasControls() {
			exam.controls = exam.gratings.planControls(config)
		}
	}
	return exam, err
}

func noCleanPictures(data Data) error {
	return ports.BadInput("%q holds only ready-made gratings, and no clean pictures from which to draw any", data.GratingFolder)
}

// Stimuli counts the gratings that will be shown.
func (e Exam) Stimuli() int {
	if e.gratings == nil {
		return 0
	}
	return e.gratings.stimuli() + e.controls.stimuli()
}

func (g *gratings) stimuli() int {
	return g.set.Len() * len(g.battery.Gratings()) * len(g.set.Offsets())
}

// EvaluateNetwork scores a network outside any run. Its training is zero if nothing is known of that.
func (l Lab) EvaluateNetwork(ctx context.Context, network ports.Network, training results.Training, data Data, config EvaluationConfig, seed uint64) (Evaluation, error) {
	observer := network.Observer()
	defer observer.Close()
	exam, err := l.SetExam(ctx, observer, data, config, seed)
	if err != nil {
		return Evaluation{}, err
	}
	exam.Edges = showsEdges(network, training)
	e, err := l.Evaluate(ctx, observer, exam)
	e.Warnings = append(e.Warnings, inputWarnings(network, data)...)
	// The paper's scores go into the gratings, which the two share.
	paper.Attach(&results.Run{Data: results.Data{Published: data.inPaper()}, Model: describeModel(network), Gratings: e.Gratings})
	return e, err
}

// Evaluate scores an observer on its exam.
func (l Lab) Evaluate(ctx context.Context, observer ports.Observer, exam Exam) (Evaluation, error) {
	e := Evaluation{GratingsOnly: exam.data.Test == nil, Warnings: []string{}}
	if e.GratingsOnly {
		e.Classes = exam.gratings.set.Classes()
	} else {
		e.Classes = exam.data.Test.Classes()
	}
	e.Predictions.Classes = e.Classes
	ofClean, ofGratings := observer, observer
	if len(observer.Classes()) == benchmark.ImageNetClasses && slices.Equal(e.Classes, benchmark.Categories()) {
		inverted := false
		if !e.GratingsOnly {
			var err error
			if inverted, err = stimuli.BlackOnWhite(exam.data.Test); err != nil {
				return Evaluation{}, err
			}
		}
		ofClean, ofGratings = benchmark.ByCategory(observer, inverted), benchmark.ByCategory(observer, true)
		e.Warnings = categoryWarnings(!e.GratingsOnly, inverted, exam.gratings != nil)
	}
	if !e.GratingsOnly {
		sheet, err := track(l.Progress, "Clean pictures", exam.data.Test.Len(), func(advance func(int)) (benchmark.Sheet, error) {
			return benchmark.ShowClean(ctx, ofClean, exam.data.Test, resume.Under(l.parts, "clean"), advance)
		})
		if err != nil {
			return Evaluation{}, err
		}
		e.Score, e.Confusion = sheet.Clean()
		e.Predictions.Sheets = append(e.Predictions.Sheets, sheet.Sheet)
	}
	if exam.gratings == nil {
		return e, nil
	}
	g := exam.gratings
	sheet, err := track(l.Progress, "Gratings", g.stimuli(), func(advance func(int)) (benchmark.Sheet, error) {
		return benchmark.ShowGratings(ctx, ofGratings, g.set, g.battery, resume.Under(l.parts, "gratings"), advance)
	})
	if err != nil {
		return Evaluation{}, err
	}
	e.Gratings, e.Stimuli = g.score(sheet), new(g.set.Part(g.kept))
	e.Predictions.Sheets = append(e.Predictions.Sheets, sheet.Sheet)
	if e.GratingsOnly {
		e.Score = sheet.Pooled(g.battery.Conditions)
	}
	if exam.controls != nil {
		if err := l.scoreControls(ctx, ofGratings, exam, sheet, &e); err != nil {
			return Evaluation{}, err
		}
		if err := e.addKanizsa(ctx, observer, exam); err != nil {
			return Evaluation{}, err
		}
	}
	e.Warnings = append(e.Warnings, slices.Concat(g.warnings(exam.data), meanWarnings(g.battery.Conditions), offsetWarnings(*e.Gratings))...)
	return e, nil
}

// score counts one sheet without the filter and with it, and marks the rejected pictures in it.
func (g *gratings) score(sheet benchmark.Sheet) *results.Gratings {
	count := func() *results.Gratings {
		scored := sheet.Gratings(g.battery)
		scored.DarkFigures, scored.ReadyMade, scored.Offset = g.polarity == stimuli.DarkFigure, g.set.ReadyMade(), g.set.Offset
		return &scored
	}
	var unfiltered *results.Gratings
	if g.masks != nil && g.masks.Source == results.OtsuMasks {
		unfiltered = count()
	}
	for index := range sheet.Pictures {
		_, kept := slices.BinarySearch(g.kept, index)
		sheet.Pictures[index].Rejected = !kept
	}
	filtered := count()
	filtered.Masks, filtered.Unfiltered = g.masks, unfiltered
	return filtered
}
