// Package bids reads the events, confounds and sidecars of BIDS and fMRIPrep, and finds a subject's runs.
package bids

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/preprocess"
	"github.com/percept-vision/percept/ports"
)

// Labelling says what the rows of an events file mean.
type Labelling struct {
	// Label is the column that names the stimulus. By default it is the first of labelColumns that the file has.
	Label string `yaml:"label"`
	// Rest lists labels and types of trial that are not stimuli.
	Rest []string `yaml:"rest"`
	// OneBack says whether a trial with the label of the one before it is a repeat, to be dropped.
	// By default it is, if the labels are those of single stimuli.
	OneBack *bool `yaml:"one_back"`
}

const fileColumn, responseColumn = "stim_file", "response_time"

var (
	stimulusColumns = []string{ports.StimulusKey, fileColumn, "stimulus_id"}
	typeColumns     = []string{"trial_type", "event_type"}
	labelColumns    = slices.Concat(stimulusColumns, typeColumns)
)

// ReadEvents gives a run's events by onset, and tells whether the file records responses.
func ReadEvents(file string, labelling Labelling) (events []preprocess.Event, responses bool, err error) {
	t, err := readTable(file, "onset")
	if err != nil {
		return nil, false, err
	}
	if events, err = t.times(); err != nil {
		return nil, false, err
	}
	names := labelColumns
	if labelling.Label != "" {
		names = []string{labelling.Label}
	} else if t.find(names...) < 0 {
		return nil, false, ports.BadInput("%q has none of the columns %s: set label to the one that names the stimulus", file, strings.Join(names, ", "))
	}
	column, err := t.need(names...)
	if err != nil {
		return nil, false, err
	}
	if err := t.label(events, column, labelling); err != nil {
		return nil, false, err
	}
	if responses = t.find(responseColumn) >= 0; responses {
		times, err := t.numbers(responseColumn)
		if err != nil {
			return nil, false, err
		}
		for i, time := range times {
			// The paper's files have 0 where BIDS has n/a.
			events[i].Pressed = time != 0 && !math.IsNaN(time)
		}
	}
	slices.SortStableFunc(events, func(a, b preprocess.Event) int { return cmp.Compare(a.Onset, b.Onset) })
	return events, responses, markRepeats(events, labelling.OneBack, t.names[column])
}

func (t *table) times() ([]preprocess.Event, error) {
	onsets, err := t.numbers("onset")
	if err != nil {
		return nil, err
	}
	durations, err := t.numbers("duration")
	if err != nil {
		return nil, err
	}
	events := make([]preprocess.Event, len(t.rows))
	for i, row := range t.rows {
		if math.IsNaN(onsets[i]) || durations[i] < 0 {
			return nil, t.fault(row.line, "an event needs an onset, and a duration that is not negative")
		}
		events[i] = preprocess.Event{Onset: onsets[i], Origin: t.origin(row.line)}
		if !math.IsNaN(durations[i]) {
			events[i].Duration = durations[i]
		}
	}
	return events, nil
}

// label names the events that are not rest.
func (t *table) label(events []preprocess.Event, column int, labelling Labelling) error {
	isRest := func(cell string) bool {
		return slices.ContainsFunc(labelling.Rest, func(word string) bool { return strings.EqualFold(word, cell) })
	}
	types, labelled := make([]string, len(events)), map[string]bool{}
	typeColumn := t.find(typeColumns...)
	for i, row := range t.rows {
		if typeColumn >= 0 && !isMissing(row.cells[typeColumn]) {
			types[i] = row.cells[typeColumn]
		}
		// The paper's files give rest a negative type, which means nothing if the types are the labels.
		code, _ := strconv.ParseFloat(types[i], 64)
		label := row.cells[column]
		if isMissing(label) || isRest(label) || isRest(types[i]) || code < 0 && typeColumn != column {
			continue
		}
		if t.names[column] == fileColumn {
			file := path.Clean(strings.ReplaceAll(label, `\`, "/"))
			if label = imagefile.Stem(path.Base(file)); labelling.Label == "" {
				events[i].File = norm.NFC.String(file)
			}
		}
		events[i].Label, labelled[types[i]] = norm.NFC.String(label), true
	}
	for i, row := range t.rows {
		if types[i] != "" && labelled[types[i]] && isMissing(row.cells[column]) {
			return t.fault(row.line, "%s is missing, though other events of the type %q have one", t.names[column], types[i])
		}
	}
	return nil
}

func markRepeats(events []preprocess.Event, oneBack *bool, column string) error {
	var last preprocess.Event
	for i, event := range events {
		switch {
		case event.Label == "":
			continue
		case event.Label != last.Label:
		case event.Onset == last.Onset:
			return ports.BadInput("%s: the trial of %q at %g s is there twice", event.Origin, event.Label, event.Onset)
		case oneBack == nil && !slices.Contains(stimulusColumns, column):
			return ports.BadInput("%s: two trials in a row have the %s %q. Set one_back to true if the second is a repeat to drop, or else to false", event.Origin, column, event.Label)
		default:
			events[i].Repeat = oneBack == nil || *oneBack
		}
		last = event
	}
	return nil
}
