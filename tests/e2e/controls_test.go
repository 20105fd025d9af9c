package e2e

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

const controlled = `
data: {name: mnist-sample, train_limit: 16, test_limit: 10}
training: {epochs: 1, batch: 8, select: last}
evaluation: {per_condition: 4, directions: hor, intervals: [4, 8], controls: true, per_control: 2}
report: {gradcam: []}
`

func TestControlsAndOtherWeightsReachTheReports(t *testing.T) {
	d := newDesk(t)
	d.write("fixed.yaml", []byte(controlled+"backbone: {name: endstop, options: {size: 64, width: 8}}"))
	d.write("in/learnt.yaml", []byte(strings.Replace(controlled, "gradcam: []", "gradcam: [], beside: ../fixed/weights.safetensors", 1)+
		"backbone: {name: icpnet, options: {size: 32, width: 8}}"))
	d.finish(d.start("run in/learnt.yaml --out early"), 2, "report.beside", "weights.safetensors")

	// Neither has an edge loss, and only the first one's edge map needs none.
	fixed, learnt := ask[results.Run](d, "run fixed.yaml --out fixed"), ask[results.Run](d, "run in/learnt.yaml --out learnt")
	if k := fixed.Gratings.Controls.Kanizsa; len(k) != 6 || k[2].Strength <= k[1].Strength || !d.has("fixed/report-samples/01-edges.png") || !d.has("fixed/kanizsa.csv") {
		t.Errorf("%+v", k)
	}
	if c := learnt.Gratings.Controls; c.Kanizsa != nil || c.NoKanizsa == "" || d.has("learnt/report-samples/01-edges.png") {
		t.Errorf("%+v", c)
	}
	if len(learnt.Beside) != 1 || !reflect.DeepEqual(learnt.Beside[0].Gratings, fixed.Gratings) || !reflect.DeepEqual(learnt.Beside[0].Clean, fixed.Clean) {
		t.Errorf("the other weights score %+v", learnt.Beside)
	}
	for _, words := range []string{"at 64 px, not 32", "Beside other models and people", "One factor at a time", "Kanizsa figures", "beyond sampling error"} {
		if !strings.Contains(d.read("learnt/report.html"), words) {
			t.Errorf("the page lacks %q", words)
		}
	}
	if rows := strings.Count(d.read("fixed/controls.csv"), "\n"); rows != 1+12+47+17 {
		t.Errorf("controls.csv has %d rows", rows)
	}
	const same = " --data mnist-sample --limit 4 --directions hor --intervals 4,8 --control-limit 2"
	if e := ask[experiment.Evaluation](d, "evaluate --weights fixed/weights.safetensors"+same); !reflect.DeepEqual(e.Gratings.Controls, fixed.Gratings.Controls) {
		t.Errorf("evaluate gives %+v", e.Gratings.Controls)
	}

	again := ask[results.Run](d, "run fixed.yaml --out again --set seed=1")
	pooled := ask[compare.Comparison](d, "report fixed again learnt --out all").Settings[0].Controls
	want := []float64{fixed.Gratings.Controls.Curves.Mean.Mean, again.Gratings.Controls.Curves.Mean.Mean}
	if got := pooled.Find(compare.Curves, "").Mean; !slices.Equal(got.Values, want) || math.Abs(2*got.Mean-want[0]-want[1]) > 1e-12 || len(pooled.Sentences) != 2 {
		t.Errorf("%+v", pooled)
	}
	if !strings.Contains(d.read("all/comparison.csv"), "control_angle_worst,165") || !strings.Contains(d.read("all/report.html"), "Kanizsa figures: MNIST sample, 64 px") {
		t.Error("the comparison lacks the controls")
	}

	for out, choice := range map[string]string{
		"grid":  "--intervals 5,7.5 --angles 30 --directions ul --line-width 1.5 --shift 0.3 --contrast 0.4 --polarity dark --radius -50 --jitter 2 --gap -3",
		"named": "--conditions ag_i7.5_a30_w2,ag_i6_hor,ag_i6_hor_del20,AG_I9_ver_r40",
	} {
		choice = " --data mnist-sample --limit 3 --offset 0.5 " + choice
		d.run("stimuli gratings --size 64 --out " + out + choice)
		d.run("evaluate --weights fixed/weights.safetensors --predictions " + out + "-drawn.csv" + choice)
		d.run("evaluate --weights fixed/weights.safetensors --predictions " + out + "-read.csv --data " + out)
		if want := d.responses(out+"-drawn.csv", "0.5"); len(want) != 12 || !slices.Equal(d.responses(out+"-read.csv", "0.5"), want) {
			t.Errorf("%s: %q", out, want)
		}
	}
	d.finish(d.start("evaluate --weights fixed/weights.safetensors --data grid --controls"), 2, "ready-made")
}

func TestKanizsaFiguresAreExportedAndNeverOverwritten(t *testing.T) {
	d := newDesk(t)
	if files := ask[struct{ Files []string }](d, "stimuli kanizsa --out k --size 64 --dark").Files; len(files) != 6 || !d.has("k/square-turned.png") || !d.has("k/kanizsa.json") {
		t.Error(files)
	}
	d.finish(d.start("stimuli kanizsa --out k"), 2, "ever overwritten")
	d.finish(d.start("stimuli kanizsa --out new --side 0.9"), 2, "would not fit")
}
