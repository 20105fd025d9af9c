package e2e

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/tuning"
	"github.com/percept-vision/percept/tests/rig"
)

func TestIllusionsAreDrawnMeasuredAndTested(t *testing.T) {
	d := newDesk(t)
	d.run("stimuli illusions --size 227 --out drawn")
	d.finish(d.start("stimuli illusions --out drawn"), 2, "nothing is ever overwritten")
	d.finish(d.start("stimuli illusions --size 0 --out none"), 2, "size")
	if table := d.records("drawn/stimuli.csv"); len(table) != 39 || !d.has("drawn/"+table[38][10]) {
		t.Error(table)
	}
	named := func(name string) illusion.Stimulus { return rig.Must(illusion.Named(name))(t) }
	file := func(name string) string { return "drawn/" + named(name).Name + ".png" }

	d.write("blank.png", rig.Must(imagefile.EncodePNG(picture.New(30, 20, 1)))(t))
	lines := ask[[]experiment.MeasuredLine](d, "measure line blank.png "+file("abuttingLine004"))
	if lines[0].Orientation != nil || !lines[0].Stretched || *lines[1].Orientation != 135 || *lines[1].IllusoryDisks[1].Orientation != 135 {
		t.Errorf("%+v", lines)
	}
	if colour := ask[[]experiment.MeasuredColour](d, "measure colour "+file("fillingin003"))[0]; math.Abs(colour.Surface-0.885) > 0.001 {
		t.Errorf("%+v", colour)
	}
	d.finish(d.start("measure colour blank.png"), 2, "blank.png", "--stimulus")
	d.finish(d.start("measure line blank.png --stimulus abutingLine005"), 2, `did you mean "abuttingLine005"`)

	// In this simulated subject, V2 answers each illusion as its positive control, and the others do not.
	for _, area := range []string{"V2", "=V1", "stimulus_feature_noise"} {
		for _, name := range []string{"abuttingLine005", "neonVarinImg001", "neonVarinImg002"} {
			s, shown := named(name), name
			if area == "V2" && s.Role == illusion.Illusion {
				shown = s.Positive
			}
			for trial := range 8 {
				form := "seen/S1/%s/recon_image_normalized-%s_trial%02d.png"
				if area == "stimulus_feature_noise" {
					form = "seen/S1/%s/%s_noise%02d.png"
				}
				d.write(fmt.Sprintf(form, area, s.Name, trial), []byte(d.read(file(shown))))
			}
		}
	}
	d.write("seen/S1/V2/n01443537_22563_trial01.png", []byte(d.read("blank.png")))
	d.write("seen/S1/V2/abuttingLine005_average.png", []byte(d.read("blank.png")))
	found := ask[findings.Findings](d, "measure reconstructions seen --out found")
	for _, verdict := range found.Verdicts {
		if verdict.Found != (verdict.Area == "V2") || verdict.Baselines != 1 {
			t.Errorf("%+v", verdict)
		}
	}
	if found.Trials != 72 || len(found.Verdicts) != 4 || len(found.Warnings) != 2 || d.records("found/verdicts.csv")[3][1] != "'=V1" {
		t.Error(found.Verdicts, found.Warnings, d.read("found/verdicts.csv"))
	}
	for _, table := range []string{"line-trials", "colour-trials", "proportions", "coefficients", "tests"} {
		if len(d.records("found/"+table+".csv")) < 2 {
			t.Error(table, "is empty")
		}
	}
	blind := ask[findings.Findings](d, "measure reconstructions seen --blind =V1")
	if !slices.ContainsFunc(blind.Tests, func(test findings.Test) bool {
		return test.Contrast == findings.DisksOverBaseline && test.Baseline == "=V1"
	}) {
		t.Error(blind.Tests)
	}
	d.finish(d.start("measure reconstructions seen --out found"), 2, "nothing is ever overwritten")
	d.finish(d.start("measure reconstructions seen/S1"), 2, "SUBJECT/AREA")
	d.finish(d.start("measure reconstructions seen --baseline V22"), 2, `did you mean "V2"`)
	d.write("seen/S1/V2/abuttingLine005_trial1.png", []byte(d.read("blank.png")))
	d.finish(d.start("measure reconstructions seen"), 2, "the same trial")
}

func TestUnitsOfShippedWeightsAreMeasured(t *testing.T) {
	d := newDesk(t)
	results := ask[tuning.Results](d, "measure units --weights endstop-mnist --layer final --pairs 1 --out tuned")
	if layer := results.Orientation[0]; layer.Chosen == 0 || layer.Unbroken.Agreement.Mean != 1 || len(d.records("tuned/orientation.csv")) != 37 {
		t.Errorf("%+v", layer)
	}
	if len(results.Colour) > 0 || len(results.Warnings) != 1 {
		t.Error("a model of grey pictures gives", results.Colour, results.Warnings)
	}
	d.finish(d.start("measure units --weights endstop-mnist --layer finale"), 2, `"final"`)
}
