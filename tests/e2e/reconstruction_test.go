package e2e

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func newReconstructionDesk(t *testing.T) desk {
	d := newDesk(t)
	if err := os.CopyFS(d.folder, os.DirFS("../../configs")); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOnlyASubjectWhoSeesTheIllusionsIsFoundTo(t *testing.T) {
	d := newReconstructionDesk(t)
	for sees, want := range map[string]int{"stimulus": 0, "positive": 1} {
		found := ask[pipeline.Results](d, "run reconstruction/calibration.yaml --set simulation.subjects=1 --set simulation.sees="+sees+" --out "+sees)
		for _, family := range []string{illusion.Lines, illusion.Ehrenstein, illusion.Varin} {
			if got := found.Generators[0].Findings.FoundIn("pixels", family); got != (findings.Tally{Passed: want, Tested: 1}) {
				t.Errorf("a subject who sees the %s: %s is found in %v", sees, family, got)
			}
		}
		if found.Simulation.PositiveControl != (want == 1) {
			t.Errorf("%+v", found.Simulation)
		}
	}
	d.expectWords("positive/report.html", "no one was scanned", "The illusory line is found in pixels.", "True features with noise", "Shuffled labels", "No brain data")
	d.expectWords("positive/decoding.html", "no one was scanned")
}

const trainedInTheRun = `
kind: reconstruction
simulation:
  network: {weights: endstop-mnist}
  areas: [{name: early, layers: [ends, edges]}]
  stimuli: [abuttingLine005]
  size: 32
  voxels: 40
  training: 12
  scenes: 2
  repeats: 2
network: {weights: random, backbone: {name: vgg11, options: {size: 32, width: 8}}}
layers: [features.5]
generators:
  gan:
    training: {data: dead-leaves, pictures: 8}
    options: {size: 16, width: 2, steps: 2, batch: 4, feature_loss: 0, adversarial_loss: 0}
  icnn: {prior: gan, options: {iterations: 2}}
`

func TestGeneratorsThatAreTrainedInTheRun(t *testing.T) {
	d := newDesk(t)
	d.write("small.yaml", []byte(trainedInTheRun))
	for set, words := range map[string]string{
		"generators.icnn.prior=gna":          `did you mean "gan"`,
		"generators.gan.layers=[fc6]":        "unknown decoded layer",
		"generators.gan.options.widht=2":     "generators.gan",
		"generators.gan.checkpoint=x.pt":     "at most one of",
		"simulation.repeats=0":               "simulation.repeats must be at least 1",
		"simulation.areas=[conv9]":           `unknown layer "conv9"`,
		"simulation.stimuli=[fillingin099]":  "unknown stimulus",
		"subjects=[A,B]":                     "a simulation has its own subjects",
		"evaluation.shuffles=0":              ": evaluation.shuffles must be",
		"generators.gan.training.folder=own": "either data or folder",
	} {
		if d.finish(d.start("run small.yaml --out refused --set "+set), 2, words); d.has("refused") {
			t.Fatal(set, "left its folder")
		}
	}
	found := ask[pipeline.Results](d, "run small.yaml --out first")
	// Two trials each of decoded features, noise and shuffled labels; the true features; and the training mean.
	if len(found.Generators) != 2 || found.Generators[1].Findings.Trials != 8 || !found.Simulation.PositiveControl {
		t.Errorf("%+v", found)
	}
	for _, file := range []string{"generators/gan.safetensors", "reconstructions/icnn/decoded/simulated1/early/scene000002_trial02.png"} {
		if !d.has("first/" + file) {
			t.Error("there is no", file)
		}
	}
	d.finish(d.start("run small.yaml --out first"), 0, "had finished already")
	d.environment = []string{"GOMAXPROCS=1"}
	if d.run("run first/config.yaml --out second"); d.read("first/results.json") != d.read("second/results.json") || d.read("first/report.html") != d.read("second/report.html") {
		t.Error("the resolved config gives other results")
	}
}

// archive writes random numbers in the layout of the illusion paper's data and generator.
type archive struct {
	desk
	*rand.Rand
}

const archiveUnits, archiveVoxels = 6, 16

func (a archive) draw(shape ...int) ports.Array {
	array := ports.Array{Shape: shape, Values: make([]float32, graph.Shape(shape).Size())}
	for i := range array.Values {
		array.Values[i] = float32(a.NormFloat64())
	}
	return array
}

func (a archive) must(errs ...error) {
	a.Helper()
	if err := cmp.Or(errs...); err != nil {
		a.Fatal(err)
	}
}

func (a archive) writeMAT(file, variable string, array ports.Array) {
	var encoded bytes.Buffer
	a.must(arrayfile.WriteMAT(&encoded, variable, array))
	a.write(file, encoded.Bytes())
}

func (a archive) writeFeatures(set string, labels []string) {
	for _, label := range labels {
		a.writeMAT(fmt.Sprintf("data/stimulus_feature/%s/caffe/bvlc_reference_caffenet/fc6/%s.mat", set, label), "feat", a.draw(1, archiveUnits))
	}
}

func (a archive) writeBrain(file string, labels []string) {
	a.writeMAT("x.mat", "x", a.draw(len(labels), archiveVoxels))
	a.write("x.txt", []byte(strings.Join(labels, "\n")))
	brain := rig.Must(brainfiles.Files{}.OpenBrain(a.Context(), a.path("x.mat")+",labels=x.txt"))(a.T)
	marks := map[string][]float64{}
	for i, area := range []string{"VC", "V1", "V2", "V3", "hV4", "LOC", "FFA", "PPA"} {
		marks["ROI_"+area] = make([]float64, archiveVoxels)
		marks["ROI_"+area][2*i], marks["ROI_"+area][2*i+1] = 1, 1
	}
	a.must(brainfiles.WriteBData(a.Context(), a.path("data/fmri/"+file), brain, marks), brain.Close())
}

// writeGenerator has the published keys, for 16 pixels and a width of 2.
func (a archive) writeGenerator() {
	tensors := map[string]safetensors.TensorView{}
	for layer, shape := range map[string][]int{
		"defc7": {128, archiveUnits}, "defc6": {128, 128}, "defc5": {128, 128}, "deconv5": {8, 8, 4, 4}, "conv5_1": {8, 16, 3, 3}, "deconv0": {16, 3, 4, 4},
	} {
		for key, array := range map[string]ports.Array{".weight": a.draw(shape...), ".bias": a.draw(shape[len(shape)/4])} {
			var lengths []uint64
			for _, length := range array.Shape {
				lengths = append(lengths, uint64(length))
			}
			tensors[layer+key] = rig.Must(safetensors.NewTensorView(safetensors.F32, lengths, rig.Must(binary.Append(nil, binary.LittleEndian, array.Values))(a.T)))(a.T)
		}
	}
	a.write("generator/GAN/generator.pt", rig.Must(safetensors.Serialize(tensors, nil))(a.T))
	a.writeMAT("generator/GAN/estimated_cnn_feat_std_bvlc_reference_caffenet_ImgSize_227x227_chwise_dof1.mat", "relu6", ports.Array{Shape: []int{1, 1}, Values: []float32{2}})
}

func TestThePapersReconstructionsOnGeneratedFilesOfItsLayout(t *testing.T) {
	if err := hdf5.Load(); err != nil {
		t.Skip(err)
	}
	a := archive{newReconstructionDesk(t), rand.New(rand.NewPCG(1, 2))}
	// A program that another test starts meanwhile inherits the open files of libhdf5, and their locks.
	a.environment = []string{"HDF5_USE_FILE_LOCKING=FALSE"}
	var stimuli []string
	for _, name := range []string{"abuttingLine005", "abuttingLine006", "fillingin001", "fillingin002", "neonVarinImg001", "neonVarinImg002"} {
		stimuli = append(stimuli, rig.Must(illusion.Named(name))(t).Name)
	}
	a.writeGenerator()
	a.writeFeatures("test/illusion", stimuli)
	for _, set := range []string{"ImageNetTraining", "FMD", "MSCOCO"} {
		labels := []string{set + "1", set + "2", set + "3"}
		a.writeFeatures("train/"+set, labels)
		a.writeBrain("train/S1_"+set+".h5", labels)
		a.writeBrain("train/S4_"+set+".h5", labels)
	}
	// Natural test images have no features, and S4 saw no Varin figure.
	a.writeBrain("test/S1_Illusion.h5", slices.Repeat(append([]string{"n01621127_19020"}, stimuli...), 2))
	a.writeBrain("test/S4_Illusion.h5", slices.Repeat(append([]string{"n01621127_19020"}, stimuli[:4]...), 2))

	const paper = "reconstruction/illusion-paper.yaml --set data.path=data --set subjects=[S1,S4] --set tests.permutations=199 --set generators.gan.options.size=16"
	if a.finish(a.start("run "+paper+" --out refused"), 2, "generators.gan"); a.has("refused") {
		t.Error("a checkpoint of another width was not refused before the decoding")
	}
	const small = paper + " --set generators.gan.options.width=2"
	forecast := ask[pipeline.Forecast](a.desk, "check "+small)
	found := ask[pipeline.Results](a.desk, "run "+small+" --out paper")
	f := found.Generators[0].Findings
	if found.Simulation != nil || f.FoundIn("V4", illusion.Lines).Tested != 2 || f.FoundIn("PPA", illusion.Varin).Tested != 1 || f.Verdicts[0].Baselines != 2 {
		t.Errorf("%+v", f.Verdicts)
	}
	if made := rig.Must(filepath.Glob(a.path("paper/reconstructions/gan/*/S?/*/*.png")))(t); forecast.Generators[0].Pictures != len(made)+6+4+2 {
		t.Errorf("%+v foresaw other than %d pictures of areas, and 12 without brain data", forecast.Generators, len(made))
	}
	a.expectWords("paper/report.html", "in the paper", "61.1%", "Other test pictures", "Each subject")
	a.expectWords("paper/verdicts.csv", "gan,S4,LOC,ehrenstein,2,")
}
