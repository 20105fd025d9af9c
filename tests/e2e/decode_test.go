package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// The features of decode.npz are in another order than the trials.
const (
	fitSimulated     = "decode fit --alpha 10 --brain d.npz:x,labels=shown --features d.npz:y,labels=names "
	predictSimulated = "decode predict --brain d.npz:test,labels=tested "
)

func (d desk) withDecodingData() desk {
	d.write("d.npz", rig.Must(os.ReadFile("testdata/decode.npz"))(d.T))
	return d
}

// decodedAs compares stored features to 1e-4 of their scale, and returns the layout of the first.
func (d desk) decodedAs(got, want string) ports.FeatureLayout {
	d.Helper()
	read := func(location string) (ports.FeatureLayout, []float32) {
		features := rig.Must(brainfiles.Files{}.OpenFeatures(d.Context(), d.path(location)))(d.T)
		defer features.Close()
		layout := features.Layout()
		values := make([]float32, layout.Samples*layout.Units())
		if err := features.Read(d.Context(), lists.Sequence(layout.Samples), 0, layout.Units(), values); err != nil {
			d.Fatal(err)
		}
		return layout, values
	}
	layout, values := read(got)
	_, expected := read(want)
	scale := float64(max(slices.Max(expected), -slices.Min(expected)))
	if !slices.EqualFunc(values, expected, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*scale }) {
		d.Errorf("%s is %v, and %s is %v", got, values, want, expected)
	}
	return layout
}

func (d desk) decodeAsFastL2LiR(device string) {
	for name, flags := range map[string]string{"selected": "--roi left --voxels 12", "dual": "--voxels 60", "all": "--voxels 0"} {
		for name, zscore := range map[string]string{name: "", name + "_raw": " --set zscore=false"} {
			d.run(fitSimulated + flags + zscore + " --device " + device + " --out " + name)
			d.run(predictSimulated + "--model " + name + " --out " + name + ".npy")
			d.decodedAs(name+".npy", "d.npz:"+name)
		}
	}
}

func TestDecodeMatchesFastL2LiROnRawScans(t *testing.T) {
	d := newDesk(t).withDecodingData()
	d.decodeAsFastL2LiR("cpu")
	trials := "image21_trial03 image20_trial02 image21_trial02 image03_trial02 image20_trial01 image03_trial01 image21_trial01"
	if layout := d.decodedAs("selected.npy", "d.npz:selected"); strings.Join(layout.Labels, " ") != trials || !slices.Equal(layout.Shape, []int{2, 3}) {
		t.Errorf("the single trials are %+v", layout)
	}
	d.finish(d.start(predictSimulated+"--model selected --average --out mean.npy"), 0, "1 of 7 trials are left out", "were in the training data", "image03")
	if layout := d.decodedAs("mean.npy", "d.npz:averaged"); strings.Join(layout.Labels, " ") != "image21 image20 image03" {
		t.Errorf("the averages are %+v", layout)
	}
	result := ask[decoding.PredictResult](d, predictSimulated+"--model selected --out folder")
	if !d.has("folder/image20_trial01.mat") || result.Samples != 7 || !slices.Equal(result.Trained, []string{"image03"}) {
		t.Errorf("decoding into a folder gave %+v", result)
	}
}

func TestDecodeMatchesFastL2LiRsOwnCases(t *testing.T) {
	if os.Getenv("PERCEPT_SHARED") == "" {
		t.Skip("needs data/ridge in PERCEPT_SHARED")
	}
	d := newDesk(t)
	for name, flags := range map[string]string{"basic": "1", "alpha01": "0.1", "nfeat": "1 --voxels 20", "wide": "1"} {
		d.write(name+".npz", rig.Must(os.ReadFile(filepath.Join(os.Getenv("PERCEPT_SHARED"), "data", "ridge", "testdata_"+name+".npz")))(t))
		for _, rank := range []string{"1d", "2d"} {
			d.run(fmt.Sprintf("decode fit --brain %s.npz:x_tr --features %[1]s.npz:y_%s --out %[1]s%s --set zscore=false --alpha %s", name, rank, flags))
			d.run(fmt.Sprintf("decode predict --brain %s.npz:x_te --model %[1]s%s --out %[1]s%s.npy", name, rank))
			d.decodedAs(name+rank+".npy", name+".npz:yp_"+rank)
		}
	}
}

func TestDecodeRefusesWhatDoesNotMatch(t *testing.T) {
	d := newDesk(t).withDecodingData()
	d.run(fitSimulated + "--roi left --out model")
	model := d.read("model")
	d.write("cut", []byte(model[:len(model)-9]))
	d.write("other.txt", []byte(strings.Repeat("image01\n", 49)+"image99\n"))
	for arguments, words := range map[string]string{
		fitSimulated + "--out model":                                                            "model exists already",
		fitSimulated + "--out new --voxels -1":                                                  "voxels",
		"decode fit --out new --brain d.npz:x --features d.npz:y":                               "have 20: with no labels on the features, they must pair one to one. If one of their lists (names)",
		"decode fit --out new --brain d.npz:x --features d.npz:y,labels=names":                  "the features have labels",
		"decode fit --out new --brain d.npz:x,labels=other.txt --features d.npz:y,labels=names": `sample 50 of the brain data has the label "image99"`,
		predictSimulated + "--out new --model model --roi right":                                "other voxels",
		predictSimulated + "--out new --model model --roi=":                                     "fitted on 40 voxels (left), and the brain data has 80",
		"decode fit --out new --brain d.npz:x.T --features d.npz:x,labels=":                     "add .T",
		predictSimulated + "--out new --model cut":                                              "cut off",
		predictSimulated + "--out new --model d.npz":                                            "not a decoder",
		"decode predict --out new.npy --model model --brain d.npz:test --average":               "averaging needs labels",
	} {
		d.finish(d.start(arguments), 2, words)
	}
	if left, _ := filepath.Glob(d.path("*new*")); len(left) > 0 || d.read("model") != model {
		t.Errorf("the refused commands left %v, or changed the decoder", left)
	}
}

func TestOtherVoxelsOfTheSameNumberAreRefused(t *testing.T) {
	if err := hdf5.Load(); err != nil {
		t.Skip(err)
	}
	d := newDesk(t).withDecodingData()
	brain := rig.Must(brainfiles.Files{}.OpenBrain(t.Context(), d.path("d.npz:x,labels=shown")))(t)
	defer brain.Close()
	// Each file has an area of 20 voxels from one on, and positions if they are spaced at all.
	save := func(name string, first int, spacing float64) {
		marks := map[string][]float64{"V1": make([]float64, 80)}
		for voxel := range 80 {
			if voxel >= first && voxel < first+20 {
				marks["V1"][voxel] = 1
			}
			if spacing != 0 {
				marks["voxel_x"] = append(marks["voxel_x"], float64(voxel)*spacing)
				marks["voxel_y"], marks["voxel_z"] = marks["voxel_x"], marks["voxel_x"]
			}
		}
		if err := brainfiles.WriteBData(t.Context(), d.path(name), brain, marks); err != nil {
			t.Fatal(err)
		}
	}
	save("train.h5", 0, 2)
	save("rounded.h5", 0, 2.00001)
	save("mirrored.h5", 0, -2)
	save("shifted.h5", 5, 0)
	study := func(test string) string {
		const part = `{brain: %s, features: "d.npz:y,labels=names"}`
		d.write("study.yaml", fmt.Appendf(nil, "{kind: decoding, areas: [V1], evaluation: {allow_overlap: true}, training: "+part+", test: "+part+"}", "train.h5", test))
		return "run study.yaml"
	}
	d.run(study("rounded.h5") + " --out study")
	d.run("decode fit --brain train.h5 --roi V1 --features d.npz:y,labels=names --out model")
	d.run("decode predict --model model --brain mirrored.h5,positions= --out insisted.npy")
	for file, words := range map[string]string{"mirrored.h5": "voxel 2 of the area lies at [-2 -2 -2] here", "shifted.h5": "voxel 1 of the area is number 6 of the file's 80"} {
		d.finish(d.start(study(file)), 2, "area V1 has other voxels", words)
		for _, model := range []string{"model", "study/decoders/features/S1/V1.decoder"} {
			d.finish(d.start("decode predict --out refused.npy --brain "+file+" --model "+model), 2, "fitted on other voxels", words)
		}
	}
}
