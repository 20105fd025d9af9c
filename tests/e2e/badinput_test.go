package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// sweepVariable asks for every spoiling of every input, and not for one each.
const sweepVariable = "PERCEPT_SWEEP"

const (
	shipped       = " --weights endstop-mnist "
	tinyGenerator = " --generator gan --layer conv6 --set size=12 --set channels=1 --set width=2 --set steps=1 --set batch=2" + shipped
)

// inputs has the commands in which each sound file can stand. In them, @ is the file and ^ its folder.
var inputs = map[string][]string{
	"tiny.yaml": {"run @ --out o", "check @"},
	"a.png": {
		"predict" + shipped + "@", "features --layer conv6 --out o" + shipped + "@", "measure line @", "measure colour --stimulus fillingin001 @",
		"generator train --data data --out o --exclude @" + tinyGenerator,
	},
	"0/a.png": {
		"evaluate --data ^" + shipped, "features --layer conv6 --out o --data ^" + shipped, "stimuli gratings --out o --data ^",
		"generator train --out o --data ^" + tinyGenerator, "evaluate --data data --intervals 4 --mask-folder ^" + shipped,
	},
	"ag_i4_hor/0/a.png":                 {"evaluate --data data --grating-folder ^" + shipped},
	"S1/V1/abuttingLine005_trial01.png": {"measure reconstructions ^"},
	"test.lst":                          {"evaluate --data @" + shipped},
	"w.safetensors": {
		"predict a.png --weights @", "evaluate --data data --weights @", "features a.png --layer conv6 --out o --weights @", "measure units --layer final --weights @",
		"run tiny.yaml --out o --set report.beside=@", "reconstruct --generator gan --features x.npy --out o --checkpoint @",
	},
	"w.pth": {"predict a.png --backbone resnet18 --weights @", "check tiny.yaml --set teacher.name=pidinet --set teacher.options.weights=@"},
	"x.npy": {
		"decode fit --out o --features x.npy --brain @", "decode fit --out o --brain x.npy --features @", "decode predict --out o --model x.decoder --brain @",
		"decode fit --out o --features x.npy --brain x.npy,labels=@", "reconstruct --generator icnn --layer conv6 --rescale none --out o --features @" + shipped,
	},
	"d.npz":                 {"decode fit --out o --features x.npy --brain @:x"},
	"bdata.mat":             {"decode fit --out o --features x.npy --brain @"},
	"bdata.h5":              {"decode fit --out o --features x.npy --brain @"},
	"x.decoder":             {"decode predict --out o --brain x.npy --model @"},
	"results.json":          {"report ^ --out o"},
	"percept-backbone-mine": {"layers mine --plugin @", "plugins test @"},
	"scans.yaml":            {"preprocess @ --out o.h5"},
	"v1.nii.gz":             {"preprocess scans/scans.yaml --out o.h5 --set mask=../@"},
}

// spoilings give a file's content. Without any, the file is missing or is a folder.
var spoilings = map[string]func(sound []byte) []byte{
	"missing": nil, "folder": nil,
	"empty":     func([]byte) []byte { return nil },
	"truncated": func(sound []byte) []byte { return sound[:len(sound)/2] },
	"foreign":   func([]byte) []byte { return []byte("%PDF-1.7\n\x00\xff\xfe" + strings.Repeat("\x01\x80", 300)) },
}

func (d desk) withSoundInputs() desk {
	d.withDecodingData()
	picture := rig.Must(imagefile.EncodePNG(rig.Must(rig.Cycle(1).Picture(0))(d.T)))(d.T)
	for _, name := range []string{"a.png", "0/a.png", "data/0/a.png", "ag_i4_hor/0/a.png", "S1/V1/abuttingLine005_trial01.png"} {
		d.write(name, picture)
	}
	for name, source := range map[string]string{
		"w.safetensors": "adapters/weightsfile/testdata/version1.safetensors", "w.pth": "sdk/tensorfile/testdata/good/plain.pth",
		"bdata.mat": "adapters/brainfiles/testdata/bdata-v5.mat", "bdata.h5": "adapters/brainfiles/testdata/bdata.h5",
		"results.json": "adapters/runfolder/testdata/version1/results.json", "v1.nii.gz": "adapters/scans/testdata/v1.nii.gz",
	} {
		d.write(name, rig.Must(os.ReadFile("../../"+source))(d.T))
	}
	if err := os.CopyFS(d.path("scans"), os.DirFS("../../adapters/scans/testdata")); err != nil {
		d.Fatal(err)
	}
	d.write("scans.yaml", []byte("rois: {V1: scans/v1.nii.gz}\nbids: scans\n"))
	d.write("percept-backbone-mine", picture)
	d.write("test.lst", []byte("../a.png 0\n"))
	d.writeArray("x.npy", ports.Array{Shape: []int{3, 2}, Values: []float32{1, 2, 3, 5, 8, 13}})
	d.run("decode fit --brain x.npy --features x.npy --out x.decoder")
	return d
}

// refuses expects status 2, the words, and no stack trace.
func (d desk) refuses(name, arguments string, words ...string) {
	d.Run(name, func(t *testing.T) {
		d := d
		d.T = t
		defer os.RemoveAll(d.path("o"))
		d.finish(d.start(arguments), 2, words...)
	})
}

func TestEveryCommandRefusesSpoiltFiles(t *testing.T) {
	d, count := newDesk(t).withSoundInputs(), 0
	kinds := slices.Sorted(maps.Keys(spoilings))
	for _, file := range slices.Sorted(maps.Keys(inputs)) {
		for _, command := range inputs[file] {
			count++
			for i, kind := range kinds {
				if os.Getenv(sweepVariable) == "" && i != count%len(kinds) {
					continue
				}
				folder := fmt.Sprint(kind, count)
				if spoil := spoilings[kind]; spoil != nil {
					d.write(folder+"/"+file, spoil([]byte(d.read(file))))
				} else if kind == "folder" {
					_ = os.MkdirAll(d.path(folder+"/"+file), 0o777)
				}
				d.refuses(folder, strings.NewReplacer("@", folder+"/"+file, "^", folder).Replace(command), folder)
			}
		}
	}
}

func TestEveryCommandRefusesAnOutputBelowAFile(t *testing.T) {
	d := newDesk(t).withSoundInputs()
	for i, command := range []string{
		"run tiny.yaml --out", "features a.png --layer conv6" + shipped + "--out", "predict a.png" + shipped + "--edges", "evaluate --data data" + shipped + "--predictions",
		"stimuli kanizsa --out", "stimuli illusions --out", "stimuli gratings --data data --out", "decode fit --brain x.npy --features x.npy --out",
		"decode predict --brain x.npy --model x.decoder --out", "preprocess scans.yaml --out", "generator train --data data" + tinyGenerator + "--out",
		"measure units --layer final" + shipped + "--out", "init", "status", "cancel",
	} {
		d.refuses(fmt.Sprint(i), command+" tiny.yaml/o.h5", "tiny.yaml")
	}
}

func TestFlagsThatContradictEachOtherAreRefused(t *testing.T) {
	d := newDesk(t)
	d.refuses("gratings", "evaluate --data mnist-sample --gratings=false --intervals 4"+shipped, "--gratings=false", "--intervals")
	d.refuses("controls", "evaluate --data mnist-sample --controls=false --control-limit 4"+shipped, "--controls=false", "--control-limit")
}
