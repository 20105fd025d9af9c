package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const barsConfig = `
kind: reconstruction
data: {path: rows}
training: {brain: "{data}/brain-training.npy", images: "{data}/training.npy"}
test: {brain: "{data}/brain-test.npy", images: "{data}/test.npy"}
network: {weights: random, backbone: {name: resnet18, options: {size: 16, width: 8, blocks: 1}}}
network_training: {folder: all, batch: 10}
layers: [{name: layer1}]
decoder: {name: ridge, options: {voxels: 0}}
generators:
  gan: {name: gan, training: {data: network}, options: {size: 8, channels: 1, width: 4, steps: 60, batch: 10, rate: 5e-3, feature_loss: 0, adversarial_loss: 0, feature_noise: 0.5}}
likeness:
  folds: 3
  inner_folds: 2
  decoder: {alpha: [1, 1e6]}
  candidates: [{generator: gan, decoder: {alpha: [10, 1e6]}, rescale: [none]}]
`

const barStimuli, barTraining, barSide = 30, 24, 8

// bar is an upright line, with some noise that no other has.
func bar(number int) picture.Picture {
	p, random := picture.New(barSide, barSide, 1), rand.New(rand.NewPCG(uint64(number), 0))
	for i := range p.Pixels {
		if p.Pixels[i] = uint8(random.IntN(30)); i%barSide/2 == number%4 {
			p.Pixels[i] += 200
		}
	}
	return p
}

// writeBars simulates a subject whose voxels are the pixels with noise.
func writeBars(d desk, folder string, change func(number int, stimulus *picture.Picture, voxels []float32)) {
	var stimuli, brain []float32
	random := rand.New(rand.NewPCG(1, 1))
	for number := range barStimuli {
		p, voxels := bar(number), make([]float32, barSide*barSide)
		for i, level := range p.Pixels {
			voxels[i] = float32(level) + float32(60*random.NormFloat64())
		}
		change(number, &p, voxels)
		for _, level := range p.Pixels {
			stimuli = append(stimuli, float32(level))
		}
		brain = append(brain, voxels...)
	}
	const units, cut = barSide * barSide, barTraining * barSide * barSide
	for name, values := range map[string][]float32{"training": stimuli[:cut], "test": stimuli[cut:], "brain-training": brain[:cut], "brain-test": brain[cut:]} {
		d.writeArray(folder+"/"+name+".npy", ports.Array{Shape: []int{len(values) / units, units}, Values: values})
	}
}

// newBarsDesk has the data sets all, which holds the stimuli, and others, which is the rest of it.
func newBarsDesk(t *testing.T) desk {
	d := newDesk(t)
	d.write("bars.yaml", []byte(barsConfig))
	for number := range barStimuli + 40 {
		places := []string{"all/train", "others/train", "all/test", "others/test"}
		if number < barStimuli {
			places = places[:1]
		}
		for _, place := range places {
			d.write(fmt.Sprintf("%s/%d/%02d.png", place, number%4, number), rig.Must(imagefile.EncodePNG(bar(number)))(t))
		}
	}
	writeBars(d, "rows", func(int, *picture.Picture, []float32) {})
	return d
}

func entrantOf(d desk, c likeness.Comparison, route likeness.Route, source likeness.Source) likeness.Score {
	d.Helper()
	at := slices.IndexFunc(c.Scores, func(s likeness.Score) bool { return s.Route == route && s.Source == source })
	if at < 0 {
		d.Fatalf("%s has no score of %s from %s", c.Design, route, source)
	}
	return c.Scores[at]
}

func TestNoStimulusIsTrainedOn(t *testing.T) {
	d := newBarsDesk(t)
	writeBars(d, "columns", func(_ int, p *picture.Picture, _ []float32) { *p = p.Transposed() })
	with := ask[pipeline.Results](d, "run bars.yaml --out with --set data.path=columns --set column_major=true")
	without := ask[pipeline.Results](d, "run bars.yaml --out without --set network_training.folder=others")
	for _, file := range []string{"/stimulus_features/network.safetensors", "/generators/gan.safetensors"} {
		if d.read("with"+file) != d.read("without"+file) {
			t.Errorf("%s depends on whether the stimuli are in the data set", file)
		}
	}
	if len(with.Likeness) != 2 || !reflect.DeepEqual(with.Likeness, without.Likeness) {
		t.Error("column-major pictures give other scores")
	}

	d.run("run bars.yaml --out borrowed --set network_training.folder=others --set generators.gan.training.data=all")
	if d.read("borrowed/generators/gan.safetensors") != d.read("without/generators/gan.safetensors") {
		t.Error("a generator with data of its own learnt some stimuli")
	}
}

func TestLikenessIsChosenWithoutTheTestedTrials(t *testing.T) {
	d := newBarsDesk(t)
	writeBars(d, "changed", func(number int, _ *picture.Picture, voxels []float32) {
		if number == barStimuli-1 {
			slices.Reverse(voxels)
		}
	})
	found, changed := ask[pipeline.Results](d, "run bars.yaml --out run").Likeness, ask[pipeline.Results](d, "run bars.yaml --set data.path=changed").Likeness
	for i, c := range found {
		affected := map[int]bool{}
		for j, try := range c.Tried {
			if try.Correlation != changed[i].Tried[j].Correlation {
				affected[try.Fold] = true
			}
			if try.Best && try.Decoder["alpha"] == 1e6 {
				t.Errorf("fold %d chose a decoder that ignores the brain: %+v", try.Fold, try)
			}
		}
		if len(affected) != c.Folds-1 {
			t.Errorf("%s: a trial sways the choice in %d of %d folds, and is tested in one", c.Design, len(affected), c.Folds)
		}
		if said := strings.Join(c.Warnings, " "); strings.Contains(said, "alpha 1, at the edge") != slices.ContainsFunc(c.Tried, func(t likeness.Try) bool { return t.Best && t.Decoder["alpha"] == 1.0 }) {
			t.Errorf("%s warns of %q", c.Design, said)
		}
		if settings := len(c.Tried) / c.Folds; settings != 2+3 {
			t.Errorf("%s has %d settings, but the pixels must get the generator's alpha too", c.Design, settings)
		}
	}

	all := found[0]
	own, rival := entrantOf(d, all, likeness.Chosen, likeness.Decoded), entrantOf(d, all, likeness.Pixels, likeness.Decoded)
	const studentOf29 = 2.045229642
	mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, barStimuli), own.Correlations, rival.Correlations), nil)
	reach := studentOf29 * deviation / math.Sqrt(barStimuli)
	if lead := own.Leads[0].Correlation; math.Abs(lead.Low-mean+reach)+math.Abs(lead.High-mean-reach) > 1e-8 {
		t.Errorf("the lead is %+v, and the paired t interval %g ± %g", lead, mean, reach)
	}
	for _, baseline := range []likeness.Source{likeness.Shuffled, likeness.TrainingMean} {
		if r := entrantOf(d, all, likeness.Chosen, baseline).Correlation.Mean; r > 0.3 || own.Correlation.Mean < 0.6 {
			t.Errorf("the correlation is %.2f from the brain, and %.2f from %s", own.Correlation.Mean, r, baseline)
		}
	}
	if said := strings.Join(found[1].Verdicts, " "); strings.Contains(said, "beats") || !strings.Contains(said, "no win is claimed") {
		t.Errorf("the verdict on six stimuli is %q", said)
	}
	if rows := strings.Count(d.read("run/likeness-trials.csv"), ",chosen,decoded,"); rows != 2*barStimuli-barTraining || !strings.Contains(d.read("run/report.html"), all.Verdicts[0][:40]) {
		t.Errorf("the table has %d trials, or the report lacks the verdict", rows)
	}
}

func TestLikenessRefusesMistakesBeforeTraining(t *testing.T) {
	d := newBarsDesk(t)
	for mistake, words := range map[string]string{
		"likeness: {candidates: [{generator: gam}]}":                           "gan",
		"likeness: {candidates: [{generator: gan, rescale: [means]}]}":         "rescaling",
		"likeness: {candidates: [{generator: gan, options: {finis: [none]}}]}": "finish",
		"likeness: {decoder: {alfa: [1]}}":                                     "alpha",
		"likeness: {candidates: []}":                                           "needs candidates",
		"network: {weights: endstop-mnist}":                                    "starts from random weights",
	} {
		d.write("wrong.yaml", []byte("extends: bars.yaml\n"+mistake))
		d.finish(d.start("run wrong.yaml --out wrong"), 2, words)
	}
}

func TestTheHundredDigitsAreLeftOutOfMNIST(t *testing.T) {
	shared, mnist := os.Getenv("PERCEPT_SHARED"), os.Getenv("PERCEPT_MNIST")
	if shared == "" || mnist == "" {
		t.Skip("needs PERCEPT_SHARED and PERCEPT_MNIST")
	}
	d := newDesk(t)
	forecast := ask[pipeline.Forecast](d, fmt.Sprintf("check %s --set data.path=%s --set network_training.folder=%s --set evaluation.shuffles=1 --set decoder.options.voxels=0",
		rig.Must(filepath.Abs("../../configs/reconstruction/digits.yaml"))(t), filepath.Join(shared, "data", "fmri", "digit69_28x28.mat"), mnist))
	if notes := strings.Join(forecast.Notes, " "); !strings.Contains(notes, "on 59900 pictures. 100 others") {
		t.Errorf("the notes are %q", notes)
	}
}
