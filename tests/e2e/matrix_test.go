package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

const pair = `
extends: tiny.yaml
data: {train_limit: 20, test_limit: 10}
training: {epochs: 1, select: last}
evaluation: {per_condition: 2, intervals: [4], directions: [hor]}
matrix:
  cases:
    net: {backbone: {name: resnet18, options: {width: 8, size: 32, blocks: 1}}, losses.hed.weight: 0}
    own: {backbone.options.blocks: 1}
`

func TestAMatrixIsRunComparedAndScoredAgain(t *testing.T) {
	d := newDesk(t)
	d.write("pair.yaml", []byte(pair))
	d.run("run pair.yaml --out m --case net --set matrix.seed=[1,2]")
	got := ask[compare.Comparison](d, "run pair.yaml --out m --case own")
	own, net := got.Settings[0], got.Settings[1]
	if got.Name != "pair" || own.Label != "own" || own.Paper.Model != "ICPNet (γ = 0.02)" || net.Paper.Model != "ResNet18" || len(net.Seeds) != 2 ||
		*net.Find(compare.Key{Measure: compare.Gratings}).Paper != 0.098 || !strings.Contains(got.Warnings[0], "Every run is scaled down") {
		t.Fatalf("%+v", got)
	}
	if page := d.read("m/net_seed-1/report.html"); strings.Contains(page, "81.3") || !strings.Contains(page, "ResNet18 has 99.7%") {
		t.Error("a ResNet's report lacks its own column of the paper, or has ICPNet's")
	}

	again := ask[results.Run](d, "run m/net_seed-2/config.yaml --out again")
	if d.read("again/results.json") != d.read("m/net_seed-2/results.json") || again.Clean.Accuracy != net.Scores[0].Accuracy.Values[1] {
		t.Error("a run's saved config gives other results")
	}

	scored := ask[compare.Comparison](d, "run pair.yaml --out s --case own --set weights=m/{run}/weights.safetensors")
	if d.has("s/own/weights.safetensors") || d.read("s/own/predictions.csv") != d.read("m/own/predictions.csv") || *scored.Settings[0].Paper != *own.Paper {
		t.Errorf("the checkpoint gives %+v", scored)
	}

	d.run("report m again --out page.html")
	for _, want := range []string{"Grad-CAM at final", "Edge map", "again is left out", "±"} {
		if !strings.Contains(d.read("page.html"), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if !strings.Contains(d.read("page.csv"), "\nnet,resnet18,MNIST sample,32,2,gratings,,4,hor,0,1,") {
		t.Error(d.read("page.csv"))
	}
	d.finish(d.start("report m --out again"), 2, "never overwritten")
	d.finish(d.start("run pair.yaml --out m --case own --set training.epochs=2"), 2, "m/own", "never overwritten", "training.epochs: was 1, is 2")
	d.finish(d.start("report tiny.yaml"), 2, "tiny.yaml")
}

func TestAMatrixIsCheckedWholeAndOutlivesAFailure(t *testing.T) {
	d := newDesk(t)
	d.write("pair.yaml", []byte(pair))
	d.finish(d.start("run pair.yaml --out m --set matrix.cases.own.backbone.options.widht=8"), 2, "run own", `did you mean "width"?`)
	d.finish(d.start("run pair.yaml --out m --set report.gradcam=[inni]"), 2, `did you mean "ini"?`)
	if _, err := os.Stat(d.path("m")); err == nil {
		t.Error("something was trained before the mistake was found")
	}
	d.finish(d.start("run pair.yaml --out m --set report.gradcam=[ini] --set matrix.cases.net.training.optimizer.rate=1e30"), 2, "run net", "diverged")
	if page := d.read("m/report.html"); !strings.Contains(page, "A run failed") || !strings.Contains(page, "Grad-CAM at ini") {
		t.Error("the comparison lacks the failure, or the run that followed it")
	}
	got := ask[experiment.MatrixForecast](d, "check pair.yaml --case net --set matrix.seed=[1,2]")
	if len(got.Runs) != 2 || got.Seconds != 2*got.Runs[1].Seconds || got.Seconds <= 0 {
		t.Errorf("%+v", got)
	}
}
