package report

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

// madeUpInFull adds invented masks, series, confusions and top-5 scores.
func madeUpInFull(text string) results.Run {
	run := madeUpRun(text)
	run.Clean.Top5 = new(results.NewScore(991, 1000))
	run.Confusion = results.Confusion{{Truth: 1, Answer: 1, Count: 3}, {Truth: 1, Answer: 2, Count: 1}}
	run.Samples[0].Form = results.AsPublished
	run.Samples[0].Explanations = []results.Explanation{{Layer: text, Picture: run.Samples[0].Stimulus}}
	battery := run.Gratings
	battery.Unfiltered = &results.Gratings{Pictures: 250, Conditions: battery.Conditions, Published: results.Estimate{Mean: 0.411}}
	battery.Masks = &results.Masks{Source: results.OtsuMasks, Classes: []results.Kept{{Class: text, Kept: 200, Total: 250}}}
	battery.Series = []results.Series{{Name: results.DeletedLines, Title: text, Levels: []results.Level{{
		Value: 0.4, Label: "40%", Published: results.Estimate{Mean: 0.335},
		Conditions: []results.Condition{{Interval: 6, Direction: "ul", Published: results.NewScore(67, 200), Paper: new(0.8782)}},
	}}}}
	return run
}

func TestARunShowsItsMasksSeriesAndConfusions(t *testing.T) {
	files := written(t, madeUpInFull("trial"), "")
	expectAll(t, files[PageFile], "Top-5 99.1%", "<td>200</td><td>250</td><td>80.0</td>", "Without it</th><td>250</td><td>41.1",
		">33.5 <span", ">87.82<", `title="3 stimuli">75<`, `title="1 stimuli">25<`, "Grad-CAM at trial")
	expectAll(t, files["series.csv"], "\ndeleted,0.4,6,ul,0,67,200,0.335,")
	expectAll(t, files["masks.csv"], "\ntrial,200,250,1\n")
	expectAll(t, files["confusion.csv"], "\nclean,b,c,1,1\n")
	expectAll(t, files["summary.csv"], ",unfiltered_published,250,0.411,")
}

func TestManyClassesGetTheirCommonestMistakes(t *testing.T) {
	c := confusion{cells: results.Confusion{{Truth: 0, Answer: 0, Count: 5}, {Truth: 0, Answer: 1, Count: 1}, {Truth: 0, Answer: 40, Count: 2}}}
	if c.fill(make([]string, 50)); c.Rows != nil || len(c.Mistakes) != 2 || c.Mistakes[0].Answer != 40 || c.Mistakes[0].Share != 0.25 {
		t.Errorf("%+v", c)
	}
}

func TestAComparisonKeepsTextAsTextAndOtherStimuliApart(t *testing.T) {
	const text = `="><script src=//x>`
	var runs []compare.Stored
	for i, name := range []string{text, "same", "other"} {
		run := madeUpInFull(name)
		run.Samples[0].Caption = "I = 4"
		if name == "other" {
			run.Samples[0].Stimulus = *run.Samples[0].Edges
		}
		runs = append(runs, compare.Stored{Folder: name, Run: run, ReadSamples: func() ([]results.Sample, error) { return run.Samples, nil }})
		runs[i].Config.Training.Epochs = i
	}
	files := ComparisonFiles{Folder: t.TempDir(), Page: "page", Table: "table", JSON: "json"}
	if err := WriteComparison(files, compare.New(runs, []string{text})); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string { return string(rig.Must(os.ReadFile(filepath.Join(files.Folder, name)))(t)) }
	if page := read("page"); regexp.MustCompile(`<script|ZgotmplZ|NaN`).MatchString(page) || strings.Count(page, `class="gallery"`) != 2 {
		t.Error("the page holds markup of the user's, or joins different stimuli")
	}
	expectAll(t, read("table"), "\n\"'=", "\nsame,same,same,112,1,deleted,40%,6,ul,0,1,0.335,", ",,0.8782,,1\n", ",1,clean,,,,0,5,0.991,")
}
