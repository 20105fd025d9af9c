package e2e

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

func TestShippedWeightsAreSmall(t *testing.T) {
	for _, name := range []string{"endstop-mnist", "endstop-fashion"} {
		if size := rig.Must(os.Stat("../../adapters/weightsfile/shipped/" + name + ".safetensors"))(t).Size(); size >= 2e6 {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}

func TestEndstopReadsGratingsThatAreNotPublished(t *testing.T) {
	d := newDesk(t)
	got := ask[experiment.Evaluation](d, "evaluate --weights endstop-mnist --data mnist-sample --limit 50 --intervals 5,13 --angles 35,100")
	if got.Accuracy < 0.95 || got.Gratings.Published.Mean < 0.95 || got.Gratings.Moved.Mean < 0.95 {
		t.Errorf("clean %v, gratings %v, moved %v", got.Accuracy, got.Gratings.Published, got.Gratings.Moved)
	}
}

func TestEndstopPredictsPicturesOfAnySize(t *testing.T) {
	d := newDesk(t)
	for _, size := range []int{120, 400} {
		d.run(fmt.Sprintf("stimuli gratings --data mnist-sample --limit 10 --conditions ag_i8_ul --size %d --out %[1]d", size))
		command, right := "predict --weights endstop-mnist", 0
		list := strings.Fields(d.read(fmt.Sprintf("%d/test-%[1]d-ag.lst", size)))
		for line := range slices.Chunk(list, 2) {
			command += fmt.Sprintf(" %d/ag_i8_ul/%s", size, path.Base(line[0]))
		}
		for i, prediction := range ask[[]experiment.Prediction](d, command) {
			if prediction.Label == list[2*i+1] {
				right++
			}
		}
		if right < 9 {
			t.Errorf("%d of 10 are right at %d px", right, size)
		}
	}
}

func TestAMistypedShippedNameListsTheRightOnes(t *testing.T) {
	d := newDesk(t)
	d.finish(d.start("evaluate --weights endstop --data mnist-sample"), 2, "endstop-fashion and endstop-mnist")
}

func TestEndstopFashionReadsFashionMNIST(t *testing.T) {
	folder := os.Getenv("PERCEPT_FASHION")
	if folder == "" {
		t.Skip("PERCEPT_FASHION does not name a folder with Fashion-MNIST")
	}
	got := ask[experiment.Evaluation](newDesk(t), "evaluate --weights endstop-fashion --limit 300 --intervals 8 --directions ul --data "+folder)
	if got.Accuracy < 0.87 || got.Gratings.Published.Mean < 0.83 {
		t.Errorf("clean %v, gratings %v", got.Accuracy, got.Gratings.Published)
	}
}

func TestARunOfShippedWeightsNamesTheConfigThatTrainedThem(t *testing.T) {
	d := newDesk(t)
	d.write("scored.yaml", []byte("weights: endstop-mnist\ndata: {name: mnist-sample, test_limit: 4}\nevaluation: {gratings: false}"))
	run := ask[results.Run](d, "run scored.yaml --out scored")
	if len(run.Warnings) > 0 || !strings.Contains(d.read("scored/report.html"), "trained from configs/endstop-mnist.yaml") {
		t.Errorf("the page does not name the config, or there are warnings: %q", run.Warnings)
	}
}
