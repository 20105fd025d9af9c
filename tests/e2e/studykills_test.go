package e2e

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const (
	eagerly = " --threads 1 --save-every 1ns"
	soon    = 15 * time.Millisecond
)

// expectSameAfterKills compares the folders whole and a, for which OUT stands in a command. With a seed
// in PERCEPT_KILL_SEED, it does that again and again until 20 kills have landed.
func (d desk) expectSameAfterKills(command, output string, aims ...aim) {
	d.Helper()
	d.run(strings.ReplaceAll(command, "OUT", "whole"))
	var seed uint64
	wanted, kills := 1, 0
	if _, err := fmt.Sscan(os.Getenv("PERCEPT_KILL_SEED"), &seed); err == nil {
		wanted = 20
	}
	for round := 0; round < wanted && kills < wanted; round++ {
		_ = os.RemoveAll(d.path("a"))
		kills += d.killAndResume(strings.ReplaceAll(command, "OUT", "a")+eagerly, seed<<8+uint64(round), aims, func(string) {
			// A command that had written its output is refused a second time.
			if output != "" && d.has("a/"+output) {
				_ = os.RemoveAll(d.path("a"))
			}
		})
		d.sameFiles("whole", "a")
	}
	if d.Log(kills, "kills"); kills < wanted {
		d.Error("too few kills landed")
	}
}

func (d desk) writeNoise(name string, seed uint64, shape ...int) {
	array, random := ports.Array{Shape: shape, Values: make([]float32, graph.Shape(shape).Size())}, rand.New(rand.NewPCG(seed, 0))
	for i := range array.Values {
		array.Values[i] = float32(random.NormFloat64())
	}
	d.writeArray(name, array)
}

func (d desk) writeArray(name string, array ports.Array) {
	d.write(name, append(arrayfile.NPYHeader(array.Shape), array.Bytes()...))
}

// The layer long has four blocks.
const noiseStudy = `
kind: decoding
subjects: [S1, S2]
layers: [long, {name: pixels, picture: [4, 4]}]
training: {brain: "{subject}-training.npy", features: "{layer}-training.npy"}
decoder: {name: ridge, options: {voxels: 6}}
tuning: {grid: {alpha: [1, 100]}, folds: 2}
`

const noiseTest = "test: {brain: '{subject}-test.npy', features: '{layer}-test.npy'}\n"

func newNoiseDesk(t *testing.T) desk {
	d, seed := newDesk(t), uint64(0)
	for _, set := range []string{"training", "test"} {
		for i, name := range []string{"S1", "S2", "long", "pixels"} {
			seed++
			d.writeNoise(name+"-"+set+".npy", seed, map[string]int{"training": 16, "test": 4}[set], []int{20, 20, 3100, 16}[i])
		}
	}
	d.write("folds.yaml", []byte(noiseStudy+"cross_validation: {folds: 2}\n"))
	d.write("test.yaml", []byte(noiseStudy+noiseTest))
	return d
}

const savedBlock = "a/resume/under_way-*/*/*/blocks-*/*/*.part"

func TestAKilledStudyEndsWithAnUnbrokenOnesBytes(t *testing.T) {
	newNoiseDesk(t).expectSameAfterKills("run test.yaml --out OUT", "",
		aim{1, "a/resume/tune-*/*/*/*.part", soon}, aim{2, savedBlock, soon}, aim{1, "a/decoded_features/*/*/*/all", soon}, aim{1, "a/resume/decode-*/S2-*/*.part", soon})
}

func TestKilledCrossValidationEndsWithTheSameBytes(t *testing.T) {
	newNoiseDesk(t).expectSameAfterKills("run folds.yaml --set subjects=[S1] --out OUT", "",
		aim{1, savedBlock, soon}, aim{1, "a/resume/scratch/*/*/*/*/guesses.npy", soon}, aim{1, "a/resume/decode-*/*/*.part", soon})
}

func TestAKilledReconstructionStudyEndsWithTheSameBytes(t *testing.T) {
	d := newDesk(t)
	d.write("small.yaml", []byte(trainedInTheRun))
	d.expectSameAfterKills("run small.yaml --set generators.gan.options.steps=6 --out OUT", "",
		aim{1, "a/resume/training-*/*/*.part", soon}, aim{2, "a/resume/pictures-*/*/*/*/*/*.part", 4 * soon}, aim{1, "a/resume/draw-*/*/*.part", 4 * soon})
}

func TestAKilledNetworkAndLikenessEndWithTheSameBytes(t *testing.T) {
	newBarsDesk(t).expectSameAfterKills("run bars.yaml --set generators.gan.options.steps=6 --set likeness.folds=2 --out OUT", "",
		aim{1, "a/resume/network-*/*.part", soon}, aim{1, "a/stimulus_features/*.npy", soon}, aim{2, "a/resume/likeness-*/*/*/*/*/*.part", 4 * soon})
}

const fitLong = "decode fit --brain S1-training.npy --features long-training.npy --voxels 6 --alpha 1,100 --folds 2 --out OUT/long.decoder"

func TestAKilledFitEndsWithTheSameBytes(t *testing.T) {
	newNoiseDesk(t).expectSameAfterKills(fitLong, "long.decoder", aim{1, "a/*.resume/resume/tuning-*/*.part", soon}, aim{2, "a/*.resume/resume/blocks-*/*.part", soon / 3})
}

const (
	trainGAN       = "generator train --generator gan --set size=12 --set width=2 --set feature_noise=0.5" + lessonOfBlocks
	trainDiffusion = "generator train --generator diffusion --set size=8 --set width=8 --set levels=1 --set attention=0 --set blocks=1 --set dropout=0.1" + lessonOfBlocks
	lessonOfBlocks = " --weights endstop-mnist --layer conv6 --data seen --set channels=1 --set steps=12 --set batch=2 --out OUT/g.safetensors"
	savedState     = "a/g.safetensors.resume/resume/state-*.part"
)

func (d desk) writeSeen() {
	blocks := rig.Cycle(5)
	for i := range blocks {
		d.write("seen/"+blocks.Name(i)+".png", rig.Must(imagefile.EncodePNG(rig.Must(blocks.Picture(i))(d.T)))(d.T))
	}
}

func newSeenDesk(t *testing.T) desk {
	d := newDesk(t)
	d.writeSeen()
	return d
}

func TestKilledGeneratorsAreTrainedToTheSameBytes(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{"gan": trainGAN, "diffusion": trainDiffusion} {
		t.Run(name, func(t *testing.T) {
			newSeenDesk(t).expectSameAfterKills(command, "g.safetensors", aim{2, savedState, soon})
		})
	}
}

const searchSeen = "reconstruct --generator icnn --weights endstop-mnist --layer conv4 --features conv4.npy --rescale none --set iterations=2 --set batch=1 --out OUT"

func TestAKilledReconstructionEndsWithTheSameBytes(t *testing.T) {
	d := newSeenDesk(t)
	d.run("features --weights endstop-mnist --layer conv4 --out conv4.npy seen")
	d.expectSameAfterKills(searchSeen, "reconstructions.json", aim{2, "a/.percept-resume/resume/pictures-*/*.part", soon})

	d.finish(d.start(strings.ReplaceAll(searchSeen, "OUT", "new/pictures")+" --set iterations=x"), 2, "iterations")
	if _, err := os.Stat(d.path("new")); err == nil {
		t.Error("a refused command left its folder")
	}
}

func TestADivergedGeneratorKeepsItsLastGoodWeights(t *testing.T) {
	d := newSeenDesk(t)
	train := strings.ReplaceAll(trainDiffusion, "OUT", "a") + " --set rate=1e4"
	l := d.start(train + eagerly)
	d.finish(l, 2, "training diverged", "at step", "g-last-good.safetensors")
	steps := regexp.MustCompile(`after step (\d+)`).FindStringSubmatch(l.stderr.String())[1]
	// No state is left to refuse other options.
	d.run(train + " --set steps=" + steps)
	tensors := func(name string) string {
		file := d.read(name)
		return file[8+binary.LittleEndian.Uint64([]byte(file)):]
	}
	if tensors("a/g.safetensors") != tensors("a/g-last-good.safetensors") {
		t.Error("they are not the weights after step", steps)
	}
}

func TestAStudyIsHeldToItsDataAndRefusedWithoutRoom(t *testing.T) {
	d := newNoiseDesk(t)
	const command = "run test.yaml --out a" + eagerly
	l, ended := d.startUntil(command, savedBlock)
	_ = l.Process.Kill()
	<-ended
	d.writeNoise("long-test.npy", 99, 4, 3100)
	d.finish(d.start(command), 2, "other data", "features of long for S1")

	d.finish(d.start("check test.yaml --out test.yaml/a"), 2, "cannot write to", "not a directory")
	d.environment = []string{"SLURM_MEM_PER_NODE=1"}
	for _, verb := range []string{"check", "run"} {
		d.finish(d.start(verb+" test.yaml --set evaluation.shuffles=100 --out b"), 2, "the work needs at least", "of memory")
	}
	if _, err := os.Stat(d.path("b")); err == nil {
		t.Error("a refused study left its folder")
	}
}

func TestAFinishedStudyIsHeldToItsDataAndNotTouched(t *testing.T) {
	d := newBarsDesk(t)
	const command = "run bars.yaml --set likeness.folds=2 --out a"
	d.run(command)
	before := d.writeTimes("a/*/*")
	d.finish(d.start(command), 0, "had finished already")
	writeBars(d, "rows", func(_ int, _ *picture.Picture, voxels []float32) { voxels[0]++ })
	d.finish(d.start(command), 2, "other data", "brain data of")
	if after := d.writeTimes("a/*/*"); !maps.EqualFunc(before, after, time.Time.Equal) {
		t.Error(before, after)
	}
}

func TestOtherKernelsResumeAReconstructionThatMeasuresItsDeviations(t *testing.T) {
	d := newSeenDesk(t)
	d.run("features --weights endstop-mnist --layer conv4 --out conv4.npy seen")
	command := strings.NewReplacer("OUT", "a", "--rescale none", "--deviations seen").Replace(searchSeen) + eagerly
	l, ended := d.startUntil(command+" --kernels portable", "a/.percept-resume/resume/pictures-*/*.part")
	_ = l.Process.Kill()
	if <-ended; d.has("a/reconstructions.json") {
		t.Skip("it had finished before it was killed")
	}
	d.run(command)
}
