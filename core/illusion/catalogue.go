// Package illusion draws the stimuli of Cheng et al. 2023 (doi:10.1126/sciadv.adj3906): abutting
// lines, neon colour spreading, and the patterns that find units tuned to a line or to red.
package illusion

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
)

// The families of stimuli.
const (
	Lines      = "lines"
	Ehrenstein = "ehrenstein"
	Varin      = "varin"
)

// The roles of stimuli. The paper shows the extra ones and does not analyse them.
const (
	Illusion      = "illusion"
	Control       = "control"
	Positive      = "positive"
	ExtraControl  = "extra-control"
	ExtraPositive = "extra-positive"
)

// Stimulus is one of the test pictures.
type Stimulus struct {
	// Name is the authors'.
	Name   string `json:"name"`
	Family string `json:"family"`
	// Role is Control for abutting lines with 9 or 3 inducers, and Positive for any with a real line.
	Role string `json:"role"`
	// Configuration is shared by an illusion and its controls.
	Configuration string `json:"configuration"`
	// Geometry is nil for the colour stimuli.
	*Geometry
	// Illusion, Control and Positive name the stimuli with which it is compared, and may name itself.
	// A diagonal line has no control.
	Illusion string `json:"illusion"`
	Control  string `json:"control,omitempty"`
	Positive string `json:"positive"`

	scene scene
	// surface is where the colour spreads.
	surface shape
}

// Geometry describes abutting lines. Angles are in degrees anticlockwise from the horizontal.
type Geometry struct {
	Inducer  int `json:"inducer"`
	Illusory int `json:"illusory"`
	Inducers int `json:"inducers"`
}

// Difference is the angle between the inducers and the illusory line: 45 or 90.
func (g Geometry) Difference() int { return Between(g.Inducer, g.Illusory) }

// Between is the angle between two orientations, from 0 to 90.
func Between(a, b int) int {
	turn := ((a-b)%180 + 180) % 180
	return min(turn, 180-turn)
}

var catalogue = slices.Concat(lineStimuli(), ehrensteinStimuli(), varinStimuli())

// All lists the 38 stimuli in the authors' order.
func All() []Stimulus { return slices.Clone(catalogue) }

// related fills in the names by which the stimuli of one configuration refer to each other.
func related(group []Stimulus, control, positive int) []Stimulus {
	for i := range group {
		group[i].Illusion, group[i].Control, group[i].Positive = group[0].Name, group[control].Name, group[positive].Name
	}
	return group
}

func lineStimuli() (all []Stimulus) {
	spacings := map[int]string{19: "1p2", 9: "2p4", 3: "6"}
	boundaries := map[int]string{0: "hline", 45: "045diag", 90: "vline", 135: "135diag"}
	for _, g := range []Geometry{
		{0, 45, 19}, {0, 135, 19}, {0, 90, 19}, {90, 45, 19}, {90, 135, 19}, {90, 0, 19}, {0, 90, 9}, {90, 0, 9}, {0, 90, 3}, {90, 0, 3},
	} {
		rest := fmt.Sprintf("linespace_%s_angle_%03d_%s", spacings[g.Inducers], g.Inducer, boundaries[g.Illusory])
		plain := Stimulus{
			Name: fmt.Sprintf("abuttingLine%03d_%s", len(all)+1, rest), Positive: fmt.Sprintf("abuttingLine%03d_%s_pos", len(all)+2, rest),
			Family: Lines, Role: Control, Configuration: fmt.Sprintf("inducer-%d-illusory-%d", g.Inducer, g.Illusory), Geometry: &g,
		}
		if g.Inducers == 19 {
			plain.Role = Illusion
		}
		drawn := plain
		drawn.Name, drawn.Role = plain.Positive, Positive
		all = append(all, plain, drawn)
	}
	for i := range all {
		for _, other := range all {
			switch {
			case other.Configuration != all[i].Configuration:
			case other.Role == Illusion:
				all[i].Illusion = other.Name
			case other.Role == Control && other.Inducers == 3:
				all[i].Control = other.Name
			}
		}
	}
	return all
}

var (
	numbered = regexp.MustCompile(`(?i)(abuttingLine|fillingin|neonVarinImg)\d+`)
	trial    = regexp.MustCompile(`(?i)trial[-_]?(\d{1,9})`)
	draw     = regexp.MustCompile(`_noise(\d{1,9})\b`)
)

// InName finds the stimulus that a file shows, by the number in its name, such as abuttingLine005.
func InName(file string) (Stimulus, bool) {
	start := strings.ToLower(numbered.FindString(filepath.Base(file))) + "_"
	for _, s := range catalogue {
		if strings.HasPrefix(strings.ToLower(s.Name), start) {
			return s, true
		}
	}
	return Stimulus{}, false
}

// TrialInName finds the number in a name such as fillingin001_trial07.tiff or, for the noise control,
// fillingin001_noise07.png. It is 0 if there is none.
func TrialInName(file string) int {
	for _, pattern := range []*regexp.Regexp{trial, draw} {
		if found := pattern.FindStringSubmatch(filepath.Base(file)); found != nil {
			number, _ := strconv.Atoi(found[1])
			return number
		}
	}
	return 0
}

// HasTrial tells a name with the number 0 from one with none.
func HasTrial(file string) bool {
	return trial.MatchString(filepath.Base(file)) || draw.MatchString(filepath.Base(file))
}

// Named finds a stimulus by its name, or by the part before the first underscore.
func Named(name string) (Stimulus, error) {
	if s, ok := InName(name); ok {
		return s, nil
	}
	var known []string
	for _, s := range catalogue {
		known = append(known, numbered.FindString(s.Name))
	}
	return Stimulus{}, suggest.Unknown("stimulus", name, known)
}
