package report

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"html"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// madeUpRun has invented scores, and the given text wherever a user or a plugin can put some.
func madeUpRun(text string) results.Run {
	run := results.Run{
		Version: results.Version, Name: text, Seed: 7, Clean: results.NewScore(970, 1000),
		Model:    results.Model{Backbone: text, Options: ports.Options{text: text}, Parameters: 1234567, Size: 112},
		Data:     results.Data{Name: text, Classes: []string{text, "b", "c", "d"}, Train: 9000, Validation: 500, Test: 1000},
		Training: results.Training{ChosenEpoch: 2, ChosenOn: results.OnValidation, Recipe: []results.Setting{{Name: text, Value: text}}},
		Gratings: &results.Gratings{
			Pictures: 200, Credits: &results.Credits{Paper: text, People: text},
			Published: results.Estimate{Mean: 0.45, Low: 0.4, High: 0.5}, Difference: results.Estimate{Mean: -0.25},
		},
		Paper:    &results.Paper{Model: "Model X", Clean: 0.99},
		Warnings: []string{text}, Notes: []string{text},
	}
	for i := 1; i <= 30; i++ {
		stretch := results.Stretch{Step: 10 * i, Accuracy: 1 - 1/float64(i+1), Losses: map[string]float64{text: 2 / float64(i), "hed": 400}}
		run.Training.Windows = append(run.Training.Windows, results.Window{Epochs: float64(i) / 10, Stretch: stretch})
		if i%10 == 0 {
			run.Training.Epochs = append(run.Training.Epochs, results.Epoch{Epoch: i / 10, Stretch: stretch, Selection: new(results.NewScore(450+i, 500))})
		}
	}
	for _, g := range stimuli.Conditions() {
		c := results.Condition{
			Interval: g.Interval, Direction: string(g.Direction), Paper: new(0.75),
			Published: results.NewScore(10*int(g.Interval), 200), Moved: results.NewScore(40, 200),
		}
		if g.Interval == 4 {
			c.People = new(0.98)
		}
		run.Gratings.Conditions = append(run.Gratings.Conditions, c)
	}
	figure := stimuli.NewFigure(picture.Picture{Width: 2, Height: 1, Channels: 1, Pixels: []uint8{0, 255}}, 112)
	run.Samples = []results.Sample{{Caption: text, Stimulus: stimuli.Conditions()[2].Draw(figure), Edges: new(picture.New(112, 112, 1)), Truth: text, Answer: "b"}}
	return run
}

func written(t *testing.T, run results.Run, config string) map[string]string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "run")
	if err := Write(folder, run, config); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		files[entry.Name()] = string(data)
	}
	return files
}

func expectAll(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestResultsReadBackAndRepeat(t *testing.T) {
	run := madeUpRun("trial")
	files := written(t, run, "")
	if !reflect.DeepEqual(files, written(t, run, "")) {
		t.Error("one run gave different files")
	}
	var read results.Run
	if err := json.Unmarshal([]byte(files[ResultsFile]), &read); err != nil {
		t.Fatal(err)
	}
	if run.Samples = nil; !reflect.DeepEqual(read, run) {
		t.Errorf("read %+v, want %+v", read, run)
	}
}

func TestTables(t *testing.T) {
	files := written(t, madeUpRun("trial"), "")
	expectAll(t, files["summary.csv"], "run,backbone,data,seed,measure,pictures,value,low,high,top5,top5_low,top5_high,version\n",
		"\ntrial,trial,trial,7,published,200,0.45,0.4,0.5,,,,1\n", ",difference,200,-0.25,")
	expectAll(t, files["gratings.csv"], "interval,direction,offset,correct,total,accuracy,low,high,paper,people,top5,top5_low,top5_high,version\n",
		"\n4,hor,0,40,200,0.2,", ",0.75,0.98,,,,1\n4,hor,1,", "\n14,ur,0,140,200,0.7,", ",0.75,,,,,1\n14,ur,1,40,200,0.2,")
	expectAll(t, files["epochs.csv"], "epoch,chosen,selection_accuracy,step,rate,accuracy,loss,loss_hed,loss_trial,version\n",
		"\n1,false,0.92,100,", "\n2,true,0.94,200,", ",400,0.1,1\n")
	expectAll(t, files["curve.csv"], "epochs,step,rate,accuracy,loss,loss_hed,loss_trial,version\n0.1,10,0,0.5,0,400,2,1\n")
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1", "a;=1", "a\n=1", `a;"=1`, "a,=1"} {
		for name, content := range written(t, madeUpRun(text), "") {
			if filepath.Ext(name) != ".csv" {
				continue
			}
			for _, separator := range ",;\t" {
				reader := csv.NewReader(strings.NewReader(content))
				reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
				records, err := reader.ReadAll()
				if err != nil {
					t.Fatal(err)
				}
				for _, field := range slices.Concat(records...) {
					if field = strings.TrimSpace(field); field != "-0.25" && strings.IndexAny(field, "=+-@") == 0 {
						t.Errorf("%q makes the cell %q in %s", text, field, name)
					}
				}
			}
		}
	}
}

func TestTextNeverBecomesMarkup(t *testing.T) {
	text := `"></style></title><script src=//x>`
	page := written(t, madeUpRun(text), text)[PageFile]
	expectAll(t, page, "<h1>"+html.EscapeString(text)+"</h1>")
	if found := regexp.MustCompile(`<script|ZgotmplZ|(src|href)="(?:[^#d]|d[^a])|url\(|@import`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
}

func TestPageGivesTheNumbers(t *testing.T) {
	run := madeUpRun("trial")
	run.Warnings = []string{"Not comparable."}
	expectAll(t, written(t, run, "seed: 7")[PageFile], "1,234,567 parameters", "97.0%", "45.0%", "−25.0 points", "Chance is 25.0%",
		"Model X has 99.0% on clean pictures and averages 75.0%", "People average 98.0% in the 4 conditions in which they were tested, where this model has 20.0%",
		"<li>Not comparable.</li>", "seed: 7", "epoch 2 of 3", "Answered b, truly trial",
		`<use href="#published" x="93.86%" y="30.00%"/>`) // 70% at the last interval
}

func TestStimuliAreEmbeddedExactly(t *testing.T) {
	run := madeUpRun("trial")
	match := regexp.MustCompile(`base64,([^"]+)`).FindStringSubmatch(written(t, run, "")[PageFile])
	encoded, _ := base64.StdEncoding.DecodeString(html.UnescapeString(match[1]))
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil || !bytes.Equal(decoded.(*image.Gray).Pix, run.Samples[0].Stimulus.Pixels) {
		t.Error("the stimulus changed", err)
	}
}

func TestPartsThatARunLacksAreLeftOut(t *testing.T) {
	run := madeUpRun("trial")
	run.Paper, run.Gratings.Credits, run.Samples[0].Edges = nil, nil, nil
	for i := range run.Gratings.Conditions {
		run.Gratings.Conditions[i].Paper, run.Gratings.Conditions[i].People = nil, nil
	}
	if found := regexp.MustCompile(`People|(he|ICPNet) paper|Paper|dge map|NaN`).FindString(written(t, run, "")[PageFile]); found != "" {
		t.Errorf("the page mentions %q", found)
	}
	files := written(t, results.Run{}, "")
	if files["gratings.csv"] != "" || strings.Contains(files[PageFile], "<figure") {
		t.Error("an empty run has a table of gratings, or figures")
	}
	expectAll(t, files[ResultsFile], `"version": 1`, `"warnings": []`)
}

func TestAxesCoverTheirRange(t *testing.T) {
	for to := 1e-9; to < 1e12; to *= 1.37 {
		for _, from := range []float64{0, -to / 3} {
			if a := roundAxis("", from, to); a.from > from || a.to < to*(1-1e-8) || len(a.Ticks) < 3 || len(a.Ticks) > 8 {
				t.Fatalf("%g to %g gave %+v", from, to, a)
			}
		}
	}
	for _, to := range []float64{0, math.NaN(), math.Inf(1)} {
		if a := roundAxis("", 0, to); a.to != 1 {
			t.Errorf("0 to %g gave %+v", to, a)
		}
	}
}
