package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// DrawPatterns calls save from many goroutines at once.
func (l Lab) DrawPatterns(ctx context.Context, patterns []illusion.Pattern, size int, save func(name string, drawn picture.Picture) error) error {
	return l.onAllCores(ctx, "Drawing", len(patterns), 1, func(index int) error { return save(patterns[index].Name, patterns[index].Draw(size)) })
}

// MeasureRequest names pictures to measure.
type MeasureRequest struct {
	Files []string
	Read  func(file string) (picture.Picture, error)
	// Stimulus is what all of them show. If it is empty, each file's name tells.
	Stimulus string
}

// Measured tells which picture a measure is of.
type Measured struct {
	File     string `json:"file"`
	Stimulus string `json:"stimulus,omitempty"`
	// Stretched marks a picture that was not square.
	Stretched bool `json:"stretched,omitempty"`
}

// MeasuredLine has local readings only if its stimulus is known, and is abutting lines.
type MeasuredLine struct {
	Measured
	measure.Line
}

// MeasuredColour also names the stimulus whose redness was fitted.
type MeasuredColour struct {
	Measured
	Regressor string `json:"regressors_of"`
	measure.Colour
}

// stimuli has a zero Stimulus for a file whose name tells none.
func (r MeasureRequest) stimuli() (shown []illusion.Stimulus, err error) {
	shown = make([]illusion.Stimulus, len(r.Files))
	for i, file := range r.Files {
		if r.Stimulus == "" {
			shown[i], _ = illusion.InName(file)
		} else if shown[i], err = illusion.Named(r.Stimulus); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

func (l Lab) measureEach(ctx context.Context, r MeasureRequest, take func(index int, p picture.Picture)) error {
	return l.onAllCores(ctx, "Measuring", len(r.Files), 1, func(index int) error {
		p, err := r.Read(r.Files[index])
		if err == nil {
			take(index, p)
		}
		return err
	})
}

// MeasureLines finds each picture's principal orientations.
func (l Lab) MeasureLines(ctx context.Context, r MeasureRequest) ([]MeasuredLine, error) {
	shown, err := r.stimuli()
	if err != nil {
		return nil, err
	}
	lines := make([]MeasuredLine, len(shown))
	return lines, l.measureEach(ctx, r, func(i int, p picture.Picture) {
		lines[i] = MeasuredLine{Measured{r.Files[i], shown[i].Name, p.Width != p.Height}, measure.LineOf(p, shown[i].Geometry)}
	})
}

// MeasureColours regresses each picture's redness.
func (l Lab) MeasureColours(ctx context.Context, r MeasureRequest) ([]MeasuredColour, error) {
	shown, err := r.stimuli()
	if err != nil {
		return nil, err
	}
	for i, s := range shown {
		switch s.Family {
		case "":
			return nil, ports.BadInput("the name %q does not tell which stimulus it shows: say so with --stimulus, such as fillingin001 or neonVarinImg001", r.Files[i])
		case illusion.Lines:
			return nil, ports.BadInput("%q shows %s, which has no coloured surface: measure its line instead", r.Files[i], s.Name)
		}
	}
	colours := make([]MeasuredColour, len(shown))
	return colours, l.measureEach(ctx, r, func(i int, p picture.Picture) {
		colours[i] = MeasuredColour{Measured{r.Files[i], shown[i].Name, p.Width != p.Height}, measure.Regressor(shown[i]), measure.ColourOf(p, shown[i])}
	})
}

// MeasureTrials fills in the measures of trials that have files, and analyses them.
func (l Lab) MeasureTrials(ctx context.Context, trials []findings.Trial, read func(file string) (picture.Picture, error), options findings.Options) (findings.Findings, error) {
	request := MeasureRequest{Read: read}
	for _, t := range trials {
		request.Files = append(request.Files, t.File)
	}
	err := options.Check()
	if err == nil {
		err = l.measureEach(ctx, request, func(i int, p picture.Picture) { trials[i].Measure(p) })
	}
	if err != nil {
		return findings.Findings{}, err
	}
	return findings.Analyse(ctx, trials, options)
}
