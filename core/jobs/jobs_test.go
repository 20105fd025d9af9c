package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// board is an executor and its folder, with each job in a given state.
type board struct {
	states               map[string]ports.JobState
	submitted, cancelled []string
}

func (b *board) Submit(_ context.Context, all []ports.Job) error {
	for _, job := range all {
		b.submitted = append(b.submitted, strings.Join(append([]string{job.Name}, job.Needs...), "<"))
	}
	return nil
}

func (b *board) Status(context.Context) (all []ports.JobStatus, _ error) {
	for name, state := range b.states {
		all = append(all, ports.JobStatus{Job: ports.Job{Name: name}, State: state})
	}
	return all, nil
}

func (b *board) Cancel(_ context.Context, names []string) error { b.cancelled = names; return nil }
func (b *board) Finished(job ports.Job) bool                    { return b.HasFinished(job.Name) }
func (b *board) HasFinished(run string) bool                    { return b.states[run] == ports.JobFinished }
func (b *board) Weights(run string) string                      { return "/out/" + run }

func (b *board) Same(earlier, later ports.FrozenConfig) error {
	if earlier.Text != later.Text {
		return errors.New("changed")
	}
	return nil
}

func TestOnlyWhatIsMissingIsSubmitted(t *testing.T) {
	all := []ports.Job{{Name: "a"}, {Name: "b"}, {Name: "c", Needs: []string{"a"}}, {Name: "r", Gathers: true}}
	for _, c := range []struct{ states, submitted, cancelled string }{
		{"- - - -", "a b c<a r", ""},
		{"running waiting waiting waiting", "", ""},
		{"finished finished finished finished", "", ""},
		{"finished finished finished stopped", "r", ""},
		{"finished running stopped waiting", "c r", "r"},
		{"failed running waiting waiting", "a c<a r", "c r"},
		{"running finished stopped finished", "c<a r", ""},
		{"finished running finished finished", "r", ""},
		{"failed finished skipped finished", "a c<a r", ""},
	} {
		b := &board{states: map[string]ports.JobState{}}
		for i, state := range strings.Fields(c.states) {
			b.states[all[i].Name] = ports.JobState(state)
		}
		count, err := Dispatch(t.Context(), b, b, all)
		if err != nil || count != len(b.submitted) || strings.Join(b.submitted, " ") != c.submitted || strings.Join(b.cancelled, " ") != c.cancelled {
			t.Errorf("%s: submitted %q and cancelled %q, %v", c.states, b.submitted, b.cancelled, err)
		}
	}

	b := &board{states: map[string]ports.JobState{"b": ports.JobWaiting}}
	all[1].Config.Text = "seed: 2"
	if _, err := Dispatch(t.Context(), b, b, all); err == nil || b.submitted != nil {
		t.Errorf("with a changed config under way, %q was submitted", b.submitted)
	}
}

func run(name, weights string, beside ...string) experiment.Job {
	return experiment.Job{Name: name, Config: experiment.Config{Weights: weights, Report: experiment.ReportConfig{Beside: beside}}}
}

func TestRunsWaitForTheWeightsThatTheyRead(t *testing.T) {
	b := &board{states: map[string]ports.JobState{"old": ports.JobFinished}}
	m, err := Link([]experiment.Job{run("last", "case:second"), run("second", "", "/out/first", "case:old"), run("first", ""), run("other", "/elsewhere")}, b)
	if err != nil {
		t.Fatal(err)
	}
	all, _ := m.Jobs(func(c experiment.Config) (ports.FrozenConfig, error) { return ports.FrozenConfig{Text: c.Weights}, nil }, ports.Resources{})
	var got []string
	for _, job := range all {
		got = append(got, fmt.Sprint(job.Stage, " ", job.Name, job.Needs, job.Config.Text))
	}
	if !slices.Equal(got, []string{"runs first[]", "runs other[]/elsewhere", "runs-2 second[first]", "runs-3 last[second]/out/second", "report (report)[]"}) {
		t.Errorf("%q", got)
	}
	if early := m.StandIns(); !early[0].Config.Trains() || !slices.Equal(early[1].Config.Report.Beside, []string{"/out/old"}) {
		t.Errorf("%+v", early)
	}

	if finished, err := rig.Must(Link([]experiment.Job{run("old", ""), run("new", "case:old")}, b))(t).Finished(b); err != nil || len(finished) != 1 {
		t.Errorf("%+v, %v", finished, err)
	}
	if _, err := rig.Must(Link([]experiment.Job{run("old", "case:new"), run("new", "")}, b))(t).Finished(b); !ports.IsBadInput(err) {
		t.Errorf("the scores of weights that are gone gave %v", err)
	}

	for want, runs := range map[string][]experiment.Job{
		"its own weights": {run("a", "", "case:b"), run("b", "", "case:a")},
		"trains none":     {run("a", "case:b"), run("b", "/elsewhere")},
		"--case":          {run("a", "case:b")},
	} {
		if _, err := Link(runs, b); !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}
