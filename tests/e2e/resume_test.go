package e2e

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

// everyStage has a smaller last batch, an epoch to choose, and stimuli of each kind in more than one chunk.
const everyStage = `
extends: tiny.yaml
data: {test_limit: 70}
backbone: {options: {blocks: 1}}
evaluation: {per_condition: 8, intervals: [4], directions: [hor], deleted: {shares: [0.1, 0.2, 0.3, 0.4]}, control_parts: [offsets, kanizsa]}
`

const (
	stagedRun      = "run stages.yaml --threads 1 --out "
	savedTraining  = "/resume/training-*.part"
	savedResponses = "/resume/evaluation-*/"
)

// stage tells what a classifier's run was doing when it was killed.
func (d desk) stage(out, said string) string {
	matches := func(pattern string) bool { return len(d.writeTimes(out+pattern)) > 0 }
	switch {
	case strings.Contains(said, "Controls: ") && d.has(out+"/timings.json"):
		return "report"
	case !strings.Contains(said, "Checking labels: "):
		return "start-up"
	case matches("/*.incomplete") || matches("/resume/*.incomplete") || matches(savedResponses+"*/*.incomplete"):
		return "saving"
	case strings.Contains(said, "Training: ") || matches(savedResponses+"*"):
		return "evaluation"
	}
	return "training"
}

func (d desk) killClassifier(sets string, seed uint64, aims []aim) (kills int, stages map[string]int) {
	d.write("stages.yaml", []byte(everyStage))
	d.run(stagedRun + "whole" + sets)
	stages = map[string]int{}
	kills = d.killAndResume(stagedRun+"a --save-every 1ns"+sets, seed, aims, func(said string) { stages[d.stage("a", said)]++ })
	d.sameFiles("whole", "a")
	d.Logf("%d kills: %v", kills, stages)
	return kills, stages
}

func TestAKilledRunEndsWithAnUnbrokenRunsBytes(t *testing.T) {
	kills, _ := newDesk(t).killClassifier("", 1, []aim{
		{1, "a/run.json", 0},
		{1, "a" + savedTraining, 20 * time.Millisecond},
		{1, "a/resume/*.incomplete", 0},
		{1, "a" + savedResponses + "gratings-*/*.part", 5 * time.Millisecond},
		{1, "a/timings.json", 5 * time.Millisecond},
	})
	if kills == 0 {
		t.Error("no kill landed")
	}
}

func TestFiftyKills(t *testing.T) {
	var seed uint64
	if _, err := fmt.Sscan(os.Getenv("PERCEPT_KILL_SEED"), &seed); err != nil {
		t.Skip("set PERCEPT_KILL_SEED to a number, to kill one run 50 times")
	}
	const longer = " --set data.train_limit=400 --set training.epochs=5 --set data.test_limit=300 --set evaluation.per_condition=300"
	kills, stages := newDesk(t).killClassifier(longer, seed, []aim{
		{3, "", 150 * time.Millisecond},
		{2, "a/*.incomplete", time.Millisecond},
		{9, "a" + savedTraining, 100 * time.Millisecond},
		{3, "", 150 * time.Millisecond},
		{6, "a/resume/*.incomplete", time.Millisecond},
		{2, "a/weights.*.incomplete", time.Millisecond},
		{7, "a" + savedTraining, 100 * time.Millisecond},
		{3, "a" + savedResponses + "clean-*/*.part", 10 * time.Millisecond},
		{7, "a" + savedResponses + "gratings-*/*.part", 50 * time.Millisecond},
		{2, "a" + savedResponses + "controls-*/*.part", 20 * time.Millisecond},
		{5, "a/timings.json", 30 * time.Millisecond},
		{1, "a/results.json", 0},
	})
	if kills != 50 || len(stages) != 5 {
		t.Error("too few kills landed, or they missed a stage")
	}
}

const blocksRun = "run blocks.yaml --out a"

// writeBlocks writes the config of blocksRun, and its pictures into each of some folders.
func (d desk) writeBlocks(folders ...string) {
	for _, folder := range folders {
		savePictures(d, folder+"/train", rig.Cycle(12))
		savePictures(d, folder+"/test", rig.Cycle(3))
	}
	d.write("blocks.yaml", []byte("data: {folder: blocks}\nbackbone: {name: icpnet, options: {width: 8, size: 32, blocks: 1}}\ntraining: {epochs: 1}\nevaluation: {gratings: false}\n"))
}

func TestAFinishedRunIsHeldToItsConfigAndData(t *testing.T) {
	d := newDesk(t)
	d.writeBlocks("blocks", "copy")
	first, before := ask[results.Run](d, blocksRun), d.files("a")
	if again := ask[results.Run](d, blocksRun+" --threads 3 --device cpu --save-every 1h --set data.folder=copy"); again.Clean != first.Clean || again.Training.ChosenEpoch != 1 {
		t.Errorf("%+v", again)
	}
	d.finish(d.start(blocksRun+" --set training.epochs=2 --set seed=4"), 2, "seed: was 0, is 4", "training.epochs: was 1, is 2")
	d.write("copy/test/top/a.png", rig.Must(imagefile.EncodePNG(rig.Must(rig.Cycle(4).Picture(3))(t)))(t))
	d.finish(d.start(blocksRun+" --set data.folder=copy"), 2, "other data", "test pictures: SHA-256 was")
	if !maps.Equal(before, d.files("a")) {
		t.Error("the folder changed")
	}
}
