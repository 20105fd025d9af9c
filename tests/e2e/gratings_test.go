package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

// writeListedDigits lays out 20 digits as ICPNet's authors do, with masks of 0 and 1 for every other one.
func (d desk) writeListedDigits() {
	digits := rig.Must(datasets.Library{}.OpenTest(d.Context(), "mnist-sample", nil, 0))(d.T).Test
	list := ""
	for index := range 20 {
		digit := rig.Must(digits.Picture(index))(d.T)
		d.write(fmt.Sprintf("digits/my pictures/%d.png", index), rig.Must(imagefile.EncodePNG(digit))(d.T))
		list += fmt.Sprintf("my pictures/%d.png %d\r\n", index, digits.Label(index))
		if mask := digit.Above(0); index%2 == 0 {
			for i := range mask.Pixels {
				mask.Pixels[i] /= 255
			}
			d.write(fmt.Sprintf("masks/%05d.png", index), rig.Must(imagefile.EncodePNG(mask))(d.T))
		}
	}
	d.write("digits/train.lst", []byte(list))
	d.write("digits/test.lst", []byte(list))
}

// responses lists what follows the picture's name in the rows of a file of predictions at one offset.
func (d desk) responses(file, offset string) (rows []string) {
	for _, row := range d.records(file) {
		if row[2] == offset {
			rows = append(rows, strings.Join(row[1:], " "))
		}
	}
	slices.Sort(rows)
	return rows
}

func TestExportedGratingsLoadAgainAndScoreTheSame(t *testing.T) {
	d := newDesk(t)
	d.writeListedDigits()
	const choice = " --data digits --mask-folder masks --intervals 4,6 --directions ul,hor --deleted 0.4 --mixed 0.7 --seed 5"
	export := ask[experiment.Export](d, "stimuli gratings --out ag --size 32"+choice)
	if export.Pictures != 10 || len(export.Conditions) != 8 || !strings.HasPrefix(d.read("ag/test-32-ag.lst"), "ag_i4_hor/my_pictures_0.png 7\n") {
		t.Fatalf("%+v", export)
	}

	const train = "run tiny.yaml --set data.name= --set data.folder=digits --set training.epochs=1 --set evaluation.per_condition=0 --set evaluation.grating_folder=ag"
	run := ask[results.Run](d, train+" --out a")
	if run.Data.Test != 20 || !run.Gratings.ReadyMade || strings.Contains(d.read("a/results.json"), `"moved`) {
		t.Errorf("%+v", run.Gratings)
	}

	const evaluate = "evaluate --weights a/weights.safetensors"
	drawn := ask[experiment.Evaluation](d, evaluate+" --threads 1 --predictions drawn.csv"+choice)
	if drawn.Gratings.Pictures != 10 || !reflect.DeepEqual(drawn.Gratings.Published, run.Gratings.Published) || !reflect.DeepEqual(drawn.Confusion, run.Confusion) {
		t.Errorf("drawn gratings give %+v, and their export %+v", drawn.Gratings, run.Gratings)
	}
	d.run("stimuli gratings --out moved --size 32 --offset 1" + choice)
	for offset, folder := range map[string]string{"0": "ag", "1": "moved"} {
		read := ask[experiment.Evaluation](d, fmt.Sprintf("%s --data %s --predictions %[2]s.csv", evaluate, folder))
		if want := d.responses("drawn.csv", offset); len(want) != 80 || !slices.Equal(d.responses(folder+".csv", offset), want) || !read.GratingsOnly || read.Total != 40 {
			t.Errorf("%s gives %+v", folder, read)
		}
	}

	before := d.read("drawn.csv") + d.read("ag/stimuli.json")
	for arguments, words := range map[string]string{
		evaluate + " --data digits --predictions drawn.csv":          "exists already",
		evaluate + " --data ag --intervals 8 --predictions none.csv": "lack the folder ag_i8_hor",
		"stimuli gratings --data digits --out ag":                    "ever overwritten",
		"stimuli gratings --data ag --out new":                       "no clean pictures",
		"stimuli gratings --data digits --out new --deleted 20":      "0.2 is for 20%",
		train + " --set backbone.options.size=64 --out new":          "Resizing would blur",
	} {
		d.finish(d.start(arguments), 2, words)
	}
	d.write("digits/my pictures/19.png", []byte("damaged"))
	d.finish(d.start("stimuli gratings --data digits --out new --size 8 --intervals 4"), 2, "19.png")
	if d.read("drawn.csv")+d.read("ag/stimuli.json") != before || d.has("new/ag_i4_hor") || d.has("none.csv") {
		t.Error("a refusal changed a file, or left one")
	}
}
