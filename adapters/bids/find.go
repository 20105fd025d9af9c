package bids

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Query chooses runs. A choice may be left out where there is only one, and sessions to take them all.
type Query struct {
	// Raw holds the events, and Prepared fMRIPrep's output. By default that is where fMRIPrep's manual puts it.
	Raw, Prepared   string
	Subject, Space  string
	Tasks, Sessions []string
}

// Files are those of one run.
type Files struct {
	Bold, Events, Confounds string
	// Sidecars are in the order of their precedence.
	Sidecars []string
}

// Session is the one in the image's name, if any.
func (f Files) Session() string { return entitiesOf(f.Bold)["ses"] }

// The endings of fMRIPrep's files, from its latest version to its first.
var (
	boldSuffixes     = []string{"_desc-preproc_bold.nii.gz", "_desc-preproc_bold.nii", "_preproc.nii.gz", "_preproc.nii"}
	confoundSuffixes = []string{"_desc-confounds_timeseries.tsv", "_desc-confounds_regressors.tsv", "_bold_confounds.tsv"}
)

const eventsSuffix = "_events.tsv"

// Find lists the runs by session, task and number. The warnings name runs that have events and no image.
func Find(q Query) (runs []Files, warnings []string, err error) {
	if q.Prepared == "" {
		q.Prepared = preparedUnder(q.Raw)
	}
	var images []string
	for _, subject := range list(q.Prepared, isSubject) {
		images = append(images, functional(subject, boldSuffixes...)...)
	}
	if len(images) == 0 {
		return nil, nil, ports.BadInput("%q has no sub-*/[ses-*/]func/*%s: set fmriprep to the folder of fMRIPrep's output", q.Prepared, boldSuffixes[0])
	}
	if images, err = q.choose(images); err != nil {
		return nil, nil, err
	}
	collate.New(language.Und, collate.Numeric).SortStrings(images)
	for _, image := range images {
		run := entitiesOf(image)
		events, confounds := inherited(q.Raw, run, eventsSuffix), inherited(q.Prepared, run, confoundSuffixes...)
		if len(events) == 0 {
			return nil, nil, ports.BadInput("%q has no *%s for %q: set bids to the folder of the raw data", q.Raw, eventsSuffix, filepath.Base(image))
		}
		files := Files{Bold: image, Events: events[0], Sidecars: slices.Concat(Sidecar(image), inherited(q.Raw, run, "_bold.json"))}
		if len(confounds) > 0 {
			files.Confounds = confounds[0]
		}
		runs = append(runs, files)
	}
	return runs, q.unprepared(images), nil
}

// Sidecar lists the JSON file beside an image, if there is one.
func Sidecar(image string) []string {
	file := strings.TrimSuffix(strings.TrimSuffix(image, ".gz"), ".nii") + ".json"
	if _, err := os.Stat(file); err != nil {
		return nil
	}
	return []string{file}
}

func isSubject(name string) bool { return strings.HasPrefix(name, "sub-") }

func preparedUnder(raw string) string {
	for _, folder := range []string{"derivatives/fmriprep/fmriprep", "derivatives/fmriprep", "derivatives"} {
		if folder = filepath.Join(raw, folder); len(list(folder, isSubject)) > 0 {
			return folder
		}
	}
	return raw
}

func (q Query) choose(images []string) ([]string, error) {
	entity := func(key string) func(entities) string { return func(e entities) string { return e[key] } }
	for _, choice := range []struct {
		name     string
		wanted   []string
		of       func(entities) string
		takesAll bool
	}{
		{"subject", strings.Fields(strings.TrimPrefix(q.Subject, "sub-")), entity("sub"), false},
		{"session", q.Sessions, entity("ses"), true},
		// Training and test runs differ by task, and must not mix unasked.
		{"task", q.Tasks, entity("task"), false},
		{"space", strings.Fields(q.Space), entities.space, false},
	} {
		var present []string
		for _, image := range images {
			present = append(present, choice.of(entitiesOf(image)))
		}
		slices.Sort(present)
		present = slices.Compact(present)
		for _, value := range choice.wanted {
			if !slices.Contains(present, value) {
				return nil, fmt.Errorf("%q: %w", q.Prepared, suggest.Unknown(choice.name, value, present))
			}
		}
		if len(choice.wanted) > 0 {
			images = slices.DeleteFunc(images, func(image string) bool { return !slices.Contains(choice.wanted, choice.of(entitiesOf(image))) })
		} else if len(present) > 1 && !choice.takesAll {
			return nil, ports.BadInput("%q has more than one %s: set %[2]s to one of %s", q.Prepared, choice.name, strings.Join(present, ", "))
		}
	}
	// An image that was unpacked beside its archive is one run.
	packed := slices.Clone(images)
	return slices.DeleteFunc(images, func(image string) bool { return slices.Contains(packed, image+".gz") }), nil
}

func (q Query) unprepared(images []string) (warnings []string) {
	var runs []entities
	for _, image := range images {
		runs = append(runs, entitiesOf(image))
	}
	for _, file := range functional(filepath.Join(q.Raw, "sub-"+runs[0]["sub"]), eventsSuffix) {
		events := entitiesOf(file)
		chosen := slices.ContainsFunc(runs, func(run entities) bool { return run["task"] == events["task"] }) &&
			(len(q.Sessions) == 0 || slices.Contains(q.Sessions, events["ses"]))
		if chosen && !slices.ContainsFunc(runs, events.appliesTo) {
			warnings = append(warnings, fmt.Sprintf("%q has no image from fMRIPrep in the space %s, so its run is left out.", filepath.Base(file), runs[0].space()))
		}
	}
	return warnings
}
