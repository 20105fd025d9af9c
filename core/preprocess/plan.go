package preprocess

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Plan is all that can be known without reading a voxel: which runs count, and the volumes of each trial.
type Plan struct {
	// Trials has one for each sample.
	Trials   []Trial
	Outcomes []Outcome
	Warnings []string
	clip     float64
	kept     []keptRun
}

// Trial describes a sample. Its numbers count from 1, through excluded runs and dropped events too, as bdpy's do.
type Trial struct {
	Label               string
	Session, Run, Block int
	// Its volumes are those from first to before end, counted after the shift.
	first, end int
}

// Outcome says what became of a run.
type Outcome struct {
	Run            int     `json:"run"`
	Name           string  `json:"name"`
	Volumes        int     `json:"volumes"`
	RepetitionTime float64 `json:"repetition_time"`
	// Trials counts its samples, and Repeats and Rests the events that gave none.
	Trials  int `json:"trials"`
	Repeats int `json:"repeats"`
	Rests   int `json:"rests"`
	// HitRate, and Translation in millimetres, are nil if the run does not tell.
	HitRate     *float64 `json:"hit_rate"`
	Translation *float64 `json:"translation"`
	// Excluded gives the reasons, if it was.
	Excluded string `json:"excluded,omitempty"`
}

type keptRun struct {
	Run
	// skipped counts the volumes that the shift drops.
	skipped    int
	firstTrial int
	trials     []Trial
	nuisance   basis
}

// NewPlan checks the runs, and applies the rules of exclusion.
func NewPlan(runs []Run, settings Settings) (Plan, error) {
	if err := cmp.Or(settings.check(), checkLabels(runs)); err != nil {
		return Plan{}, err
	}
	plan := Plan{clip: settings.Clip}
	var sessions []string
	blocks := 0
	for i, run := range runs {
		if !slices.Contains(sessions, run.Session) {
			sessions = append(sessions, run.Session)
		}
		outcome := judge(run, settings.Exclude)
		if outcome.Run = i + 1; outcome.Excluded == "" {
			kept, err := keep(run, settings, Trial{Session: slices.Index(sessions, run.Session) + 1, Run: outcome.Run, Block: blocks + 1})
			if err != nil {
				return Plan{}, err
			}
			kept.firstTrial, outcome.Trials = len(plan.Trials), len(kept.trials)
			plan.kept, plan.Trials = append(plan.kept, kept), append(plan.Trials, kept.trials...)
		}
		plan.Outcomes, blocks = append(plan.Outcomes, outcome), blocks+len(run.Events)
	}
	if len(plan.Trials) == 0 {
		return Plan{}, ports.BadInput("every run is excluded; the keys under exclude set the limits\n%s", strings.Join(plan.Exclusions(), "\n"))
	}
	plan.warn(settings.Exclude)
	return plan, nil
}

func (p *Plan) warn(limits Exclusions) {
	// A run seldom goes on so long, in seconds, after its last event.
	const longestTail = 60
	for _, run := range p.kept {
		last := run.Events[len(run.Events)-1]
		if end, length := last.Onset+last.Duration, float64(run.Volumes)*run.RepetitionTime; length-end > longestTail {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s lasts %.6g s, but its events end at %.6g s: see that they are whole and in seconds, and that the repetition time is right.", run.Name, length, end))
		}
	}
	unchecked := 0
	for _, outcome := range p.Outcomes {
		if outcome.Repeats > 0 && outcome.HitRate == nil && limits.HitRate != nil {
			unchecked++
		}
	}
	if unchecked > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("The hit rate of %d of the %d runs was not checked, since their events have no response_time.", unchecked, len(p.Outcomes)))
	}
}

// Exclusions has a sentence for each excluded run.
func (p Plan) Exclusions() (sentences []string) {
	for _, outcome := range p.Outcomes {
		if outcome.Excluded != "" {
			sentences = append(sentences, fmt.Sprintf("Run %d, %s, is excluded: %s.", outcome.Run, outcome.Name, outcome.Excluded))
		}
	}
	return sentences
}

func (s Settings) check() error {
	const longest = 60
	switch {
	case !(s.Shift >= 0 && s.Shift <= longest && s.Window >= 0 && !math.IsInf(s.Window, 0)):
		return ports.BadInput("shift must be from 0 to %d seconds, and window 0 or more, not %v and %v", longest, s.Shift, s.Window)
	case s.Clip != 0 && !(s.Clip >= 1):
		return ports.BadInput("clip must be at least 1 standard deviation, or 0 for none, not %v", s.Clip)
	case s.Exclude.HitRate != nil && !(*s.Exclude.HitRate >= 0 && *s.Exclude.HitRate < 1):
		return ports.BadInput("exclude.hit_rate must be a share from 0 to below 1, or null, not %v", *s.Exclude.HitRate)
	case s.Exclude.Translation != nil && !(*s.Exclude.Translation > 0):
		return ports.BadInput("exclude.translation must be above 0 mm, or null, not %v", *s.Exclude.Translation)
	}
	return nil
}

// checkLabels refuses one label for two files, whose trials would be dropped as repeats, averaged, or given the other's features.
func checkLabels(runs []Run) error {
	first := map[string]Event{}
	for _, run := range runs {
		for _, event := range run.Events {
			switch earlier, seen := first[event.Label]; {
			case event.File == "":
			case !seen:
				first[event.Label] = event
			case earlier.File != event.File:
				return ports.BadInput("%s: %q would get the label %q, as %q does (%s). Set label to a column that tells them apart, or to stim_file if they are one stimulus",
					event.Origin, event.File, event.Label, earlier.File, earlier.Origin)
			}
		}
	}
	return nil
}

func judge(run Run, limits Exclusions) Outcome {
	outcome, hits := Outcome{Name: run.Name, Volumes: run.Volumes, RepetitionTime: run.RepetitionTime}, 0
	for _, event := range run.Events {
		if event.Label == "" {
			outcome.Rests++
		} else if event.Repeat {
			if outcome.Repeats++; event.Pressed {
				hits++
			}
		}
	}
	var reasons []string
	if run.Responses && outcome.Repeats > 0 {
		if outcome.HitRate = new(float64(hits) / float64(outcome.Repeats)); limits.HitRate != nil && *outcome.HitRate <= *limits.HitRate {
			reasons = append(reasons, fmt.Sprintf("%d of its %d repeats got a response, which is not over %.4g%%", hits, outcome.Repeats, 100**limits.HitRate))
		}
	}
	if all := slices.Concat(run.Translations...); len(all) > 0 {
		if outcome.Translation = new(max(slices.Max(all), -slices.Min(all))); limits.Translation != nil && *outcome.Translation >= *limits.Translation {
			reasons = append(reasons, fmt.Sprintf("the head moved by %.3g mm, which is not under %g", *outcome.Translation, *limits.Translation))
		}
	}
	outcome.Excluded = strings.Join(reasons, ", and ")
	return outcome
}

// volumes rounds a time to the nearest number of volumes, and a half up however the division rounds.
func (r Run) volumes(seconds float64) float64 {
	return math.Floor(seconds/r.RepetitionTime + 0.5 + 1e-9)
}

// keep finds a run's trials. Numbers has those of its first event.
func keep(run Run, settings Settings, numbers Trial) (keptRun, error) {
	skipped, length := run.volumes(settings.Shift), float64(run.Volumes)
	if regressors := 2 + len(run.Confounds); length-skipped <= float64(regressors) {
		return keptRun{}, ports.BadInput("%s has %d volumes, so nothing would be left after a shift of %.0f and %d regressors", run.Name, run.Volumes, skipped, regressors)
	}
	kept := keptRun{Run: run, skipped: int(skipped)}
	lasts := fmt.Sprintf("%s has %d volumes of %g s, and so ends at %.6g s", run.Name, run.Volumes, run.RepetitionTime, length*run.RepetitionTime)
	for i, event := range run.Events {
		if settings.Window > 0 {
			event.Duration = settings.Window
		}
		first, count := run.volumes(event.Onset+settings.Shift), run.volumes(event.Duration)
		switch {
		case run.volumes(event.Onset) > length:
			return kept, ports.BadInput("%s: the event starts at %g s, but %s", event.Origin, event.Onset, lasts)
		case event.Label == "" || event.Repeat:
			continue
		case count < 1:
			return kept, ports.BadInput("%s: the trial lasts %g s, under half a volume of %g s: set window to the seconds to average", event.Origin, event.Duration, run.RepetitionTime)
		case first < skipped:
			return kept, ports.BadInput("%s: the trial starts at %g s, before the first volume", event.Origin, event.Onset)
		case first+count > length:
			return kept, ports.BadInput("%s: with the shift, the trial ends at %.6g s, but %s", event.Origin, event.Onset+settings.Shift+event.Duration, lasts)
		}
		kept.trials = append(kept.trials, Trial{event.Label, numbers.Session, numbers.Run, numbers.Block + i, int(first - skipped), int(first + count - skipped)})
	}
	if len(kept.trials) == 0 {
		return kept, ports.BadInput("%s has no trial: all its events are rest", run.Name)
	}
	kept.nuisance = newBasis(run.Confounds, kept.skipped, run.Volumes)
	return kept, nil
}
