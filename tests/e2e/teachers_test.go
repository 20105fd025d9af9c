package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/tests/rig"
)

// taught has its paths relative to a config in a folder of its own.
func (d desk) taught(teacher string) {
	d.write("study/taught.yaml", []byte(`
data: {name: mnist-sample, train_limit: 40, test_limit: 4}
backbone: {name: icpnet, options: {width: 8, size: 32, passes: 1}}
losses: {cross-entropy: , hed: {weight: 0.02}}
training: {epochs: 1, batch: 8, select: last}
evaluation: {gratings: false}
teacher: `+teacher))
}

func (d desk) taughtByPiDiNet() {
	if prebuilt != "" {
		d.Skip("needs the repository's random PiDiNet")
	}
	d.taught("{name: pidinet, options: {weights: random.pth, carv4: true}}")
	d.write("study/random.pth", rig.Must(os.ReadFile("../../plugins/teachers/pidinet/testdata/random.pth"))(d.T))
}

func TestPiDiNetsLabelsAreStoredAndADamagedStoreChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.taughtByPiDiNet()
	stored := func() []string { return rig.Must(filepath.Glob(d.path("percept/labels/pidinet-*/*.labels")))(t) }
	d.run("run study/taught.yaml --out first")
	if saved := d.read("first/config.yaml"); !strings.Contains(saved, d.path("study/random.pth")) || len(stored()) != 1 {
		t.Fatalf("the labels are in %q, and the config is\n%s", stored(), saved)
	}
	whole := rig.Must(os.ReadFile(stored()[0]))(t)
	whole[len(whole)/2]++
	if err := os.WriteFile(stored()[0], whole, 0o666); err != nil {
		t.Fatal(err)
	}
	// The second run makes the lost half again, and the third has nothing left to make.
	for _, out := range []string{"second", "third"} {
		if d.run("run first/config.yaml --out " + out); d.read(out+"/weights.safetensors") != d.read("first/weights.safetensors") || len(stored()) != 2 {
			t.Errorf("the %s run has other weights, or leaves the files %q", out, stored())
		}
	}
}

func TestAFaultyLabelIsFoundBeforeTraining(t *testing.T) {
	d := newDesk(t)
	d.taught("{name: precomputed, options: {folder: labels}}")
	label := picture.New(224, 224, 1)
	for row := range 224 {
		label.Pixels[row*224+100] = 255
	}
	for index := range 100 {
		d.write(fmt.Sprintf("study/labels/%05d.png", index), rig.Must(imagefile.EncodePNG(label))(t))
	}
	d.run("run study/taught.yaml --out whole")
	d.finish(d.start("run study/taught.yaml --out blank --set teacher.options.folder=study/labels --set teacher.options.ink=dark --set teacher.options.thin=false"), 2, "vanish")
	d.write("study/labels/00007.png", nil)
	if d.finish(d.start("run study/taught.yaml --out damaged"), 2, "00007.png"); d.has("damaged/config.yaml") {
		t.Error("the run began")
	}
}
