// Package conformance checks that a plugin keeps the protocol and the contract of its port, through
// real processes. `percept plugins test` and the package plugintest both run it.
package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/ports"
)

// Kit is where plugins are tested.
type Kit struct {
	// NewHost gives a host that has started nothing, and lends Compute.
	NewHost func() (*pluginhost.Host, error)
	Compute ports.Compute
	// Progress may be nil.
	Progress ports.Progress
}

// Status is how a check came out.
type Status string

// A check is skipped if it does not apply to the kind, or needs one that failed.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Outcome is one check's. The Detail of a failure says what to change.
type Outcome struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Report is one plugin's.
type Report struct {
	Kind    ports.Kind `json:"kind"`
	Name    string     `json:"name"`
	Version string     `json:"version"`
	// Options are those that it was tested with.
	Options ports.Options `json:"options"`
	Passed  bool          `json:"passed"`
	Checks  []Outcome     `json:"checks"`
}

// Verdict is an error if any of the plugins failed.
func Verdict(reports []Report) (err error) {
	for _, report := range reports {
		if !report.Passed {
			err = errors.Join(err, fmt.Errorf("plugin %s/%s does not conform", report.Kind, report.Name))
		}
	}
	return err
}

// Test checks the plugin NAME or KIND/NAME, or all that a program at a path serves. The error is for
// what kept them from being tested, such as options that a plugin refuses.
func (k Kit) Test(ctx context.Context, given string, options ports.Options) (reports []Report, err error) {
	host, err := k.NewHost()
	if err != nil {
		return nil, err
	}
	defer host.Close()
	sources, err := host.Locate(ctx, given)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		report, err := (&exam{Kit: k, source: source, given: options}).run(ctx)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// exam is the checks of one plugin. Each leaves what the later ones need.
type exam struct {
	Kit
	source ports.PluginSource
	given  ports.Options
	// host has the plugin's first process.
	host     *pluginhost.Host
	manifest ports.Manifest
	options  ports.Options
	// answer is the first of the kind's trial, and duration how long the second took.
	answer   any
	duration time.Duration
}

// skip is the error of a check that does not apply, and unfit that of a plugin that cannot be tested as it was given.
type (
	skip  struct{ error }
	unfit struct{ error }
)

type check struct {
	name string
	// needs names the check that must have passed.
	needs string
	run   func(*exam, context.Context) error
}

var checks = []check{
	{"handshake", "", (*exam).handshake},
	{"options", "handshake", (*exam).checkOptions},
	{"shapes", "options", (*exam).shapes},
	{"gradients", "shapes", (*exam).gradients},
	{"determinism", "shapes", (*exam).determinism},
	{"cancellation", "determinism", (*exam).cancellation},
	{"shutdown", "handshake", (*exam).shutdown},
}

func (e *exam) run(ctx context.Context) (Report, error) {
	report := Report{Kind: e.source.Kind, Name: e.source.Name, Passed: true}
	defer func() {
		if e.host != nil {
			e.host.Close()
		}
	}()
	task := ports.Counting(cmp.Or[ports.Progress](e.Progress, ports.Silent{}), "checks").Start("Testing "+e.source.Name, len(checks))
	defer task.End()
	for _, c := range checks {
		task.Status(c.name)
		var err error = skip{fmt.Errorf("it needs the check of %s to pass", c.needs)}
		if c.needs == "" || slices.Contains(report.Checks, Outcome{Check: c.needs, Status: Passed}) {
			err = c.run(e, ctx)
		}
		outcome := Outcome{Check: c.name, Status: Passed}
		switch cause, isUnfit := errors.AsType[unfit](err); {
		case ctx.Err() != nil:
			return report, ctx.Err()
		case isUnfit:
			return report, cause.error
		case errors.As(err, new(skip)):
			outcome.Status, outcome.Detail = Skipped, err.Error()
		case err != nil:
			outcome.Status, outcome.Detail, report.Passed = Failed, err.Error(), false
		}
		report.Checks = append(report.Checks, outcome)
		task.Advance(1)
	}
	report.Version, report.Options = e.manifest.Version, e.options
	return report, nil
}

// advise adds what to change to an error, if there is one.
func advise(err error, remedy string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\n%s", err, remedy)
}
