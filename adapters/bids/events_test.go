package bids

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/preprocess"
	"github.com/percept-vision/percept/ports"
)

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "table.tsv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// worded gives the events in short, or the error.
func worded(t *testing.T, text string, labelling Labelling) string {
	events, _, err := ReadEvents(saved(t, text), labelling)
	if ports.IsBadInput(err) {
		return err.Error()
	}
	var words []string
	for _, e := range events {
		words = append(words, fmt.Sprint(e.Onset, "+", e.Duration, ":", e.Label)+map[bool]string{true: " again"}[e.Repeat]+map[bool]string{true: " pressed"}[e.Pressed])
	}
	return strings.Join(words, ", ")
}

const clean = "onset\tduration\ttrial_type\tstimulus_name\tresponse_time\n0\t4.5\t-1\tn/a\t0.0\n4.5\t8\t1\tcat\tn/a\n12.5\t2\t-3\tn/a\t0\n14.5\t8\t2\tcat\t0.7\n"

func TestEventsAsPeopleSaveThem(t *testing.T) {
	lines := strings.SplitAfter(clean, "\n")
	for _, text := range []string{
		clean,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Subject 1, \"first\" run\n\n" + strings.ReplaceAll(clean, "\n", "\t\n\t\t\n"),
		strings.NewReplacer("\t", ";", ".", ",", "n/a", "").Replace(clean),
		strings.NewReplacer("\t", ", ", "cat", `"cat"`, "onset", "Onset", "n/a", "NA").Replace(clean),
		strings.NewReplacer("stimulus_name", "stim_file", "cat", "pets/cat.jpg").Replace(clean),
		strings.Replace(clean, "-1\tn/a", "-1\tcross", 1),
		lines[0] + lines[4] + lines[3] + lines[2] + lines[1],
	} {
		if got := worded(t, text, Labelling{}); got != "0+4.5:, 4.5+8:cat, 12.5+2:, 14.5+8:cat again pressed" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestDoubtfulEventsAreRefused(t *testing.T) {
	for words, change := range map[string][2]string{
		"line 3: the comma in onset":            {"\n4.5", "\n1,004"},
		`line 3: duration is "8s"`:              {"\t8\t", "\t8s\t"},
		"line 3: an event needs an onset":       {"\n4.5", "\nn/a"},
		"line 5: it has 4 cells":                {"\t0.7\n", ""},
		"line 5: stimulus_name is missing":      {"2\tcat", "1\tn/a"},
		"at 4.5 s is there twice":               {"14.5", "4.5"},
		`two columns named "onset"`:             {"response_time", "onset"},
		`has no header with the column "onset"`: {"onset", "start"},
	} {
		if got := worded(t, strings.Replace(clean, change[0], change[1], 1), Labelling{}); !strings.Contains(got, words) {
			t.Errorf("got %s, want %s", got, words)
		}
	}
}

func TestTwoTrialsOfACategoryAreNotTakenForARepeat(t *testing.T) {
	const text = "onset,duration,trial_type\n0,2,Rest\n2,2,face\n4,2,face\n"
	if got := worded(t, text, Labelling{}); !strings.Contains(got, "Set one_back") {
		t.Error(got)
	}
	if got := worded(t, text, Labelling{Rest: []string{"rest"}, OneBack: new(false)}); got != "0+2:, 2+2:face, 4+2:face" {
		t.Error(got)
	}
}

func TestTwoFilesOfOneNameAreNotTakenForOneStimulus(t *testing.T) {
	plan := func(labelling Labelling, files ...string) error {
		var runs []preprocess.Run
		for _, file := range files {
			events, _, err := ReadEvents(saved(t, "onset,duration,stim_file\n0,8,"+file), labelling)
			if err != nil {
				t.Fatal(err)
			}
			runs = append(runs, preprocess.Run{RepetitionTime: 2, Volumes: 10, Events: events})
		}
		_, err := preprocess.NewPlan(runs, preprocess.PaperSettings())
		return err
	}
	if err := plan(Labelling{}, "cats/01.png", "dogs/01.png"); !ports.IsBadInput(err) || !strings.Contains(err.Error(), `"dogs/01.png" would get the label "01", as "cats/01.png" does`) {
		t.Error(err)
	}
	if err := errors.Join(plan(Labelling{}, "cats/01.png", `.\cats\01.png`), plan(Labelling{Label: "stim_file"}, "monday/01.png", "friday/01.png")); err != nil {
		t.Error(err)
	}
}

func TestOnlyADifferenceMayLackItsFirstValue(t *testing.T) {
	file := saved(t, "X\tdvars\tRotZ\n0.1\tn/a\tn/a\n0.2\t3\t1\n")
	if got, err := ReadConfounds(file, []string{"dvars", "trans_x"}, 2); err != nil || fmt.Sprint(got) != "[[3 3] [0.1 0.2]]" {
		t.Error(got, err)
	}
	if _, err := ReadConfounds(file, []string{"rot_z"}, 2); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "line 2: rot_z has no value") {
		t.Error(err)
	}
}
