package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/tests/rig"
)

// withCheckpoints has own/weights.safetensors, the same tensors as foreign.safetensors, and two pictures.
func withCheckpoints(t *testing.T) desk {
	d := newDesk(t)
	d.run("run tiny.yaml --out own --set training.epochs=1 --set evaluation.gratings=false")
	d.write("foreign.safetensors", []byte(strings.ReplaceAll(d.read("own/weights.safetensors"), `"percept.`, `"another.`)))
	for i, name := range []string{"a.png", "b.png"} {
		d.write(name, rig.Must(imagefile.EncodePNG(rig.Must(rig.Cycle(2).Picture(i))(t)))(t))
	}
	return d
}

func TestCheckpointsOfAnyOrigin(t *testing.T) {
	d := withCheckpoints(t)
	own := ask[[]experiment.Prediction](d, "predict --weights own/weights.safetensors a.png")[0]
	for name, check := range map[string]func(desk, experiment.Prediction){"foreign": checkForeign, "classes": checkClasses, "hub": checkHub, "Grad-CAM": checkGradCAM} {
		t.Run(name, func(t *testing.T) { check(desk{T: t, folder: d.folder}, own) })
	}
}

const foreign = " --weights foreign.safetensors --backbone icpnet --set width=8 --set size=32"

func checkForeign(d desk, own experiment.Prediction) {
	logits := func(flags string) []float32 { return ask[[]experiment.Prediction](d, "predict a.png"+flags)[0].Logits }
	if !slices.Equal(logits(foreign), own.Logits) || slices.Equal(logits(foreign+" --mean 0.5 --deviation 2"), own.Logits) {
		d.Error("the checkpoint's logits are not those of its tensors with MNIST's normalisation alone")
	}
	d.finish(d.start("predict a.png"+foreign), 0, "MNIST's mean [0.1307]", "--mean and --deviation", "numbered from 0 to 9")
	d.finish(d.start("predict a.png"+foreign+" --set width=16"), 2, "width=16", "is [8], not [16]")
	d.finish(d.start("predict a.png --weights foreign.safetensors"), 2, "--backbone")
	d.finish(d.start("predict a.png --weights own/weights.safetensors --backbone resnet18"), 2, `for the backbone "icpnet"`)
	d.write("research.pth", rig.Must(os.ReadFile("../../sdk/tensorfile/testdata/good/research.pth"))(d.T))
	d.finish(d.start("predict a.png --weights research.pth --backbone resnet18 --set width=8"), 2, `"bn1.bias" is missing`, `"module.odd.scalar" is not one`)
}

func checkClasses(d desk, own experiment.Prediction) {
	// Only the picture in the folder whose place in the order is the model's answer is right.
	names := strings.Split("a,b,c,d,e,f,g,h,i,j", ",")
	answer := rig.Must(strconv.Atoi(own.Label))(d.T)
	for _, name := range names {
		_ = os.MkdirAll(d.path("letters/"+name), 0o777)
	}
	d.write("letters/"+names[answer]+"/a.png", []byte(d.read("a.png")))
	accuracy := func(flags string) float64 {
		return ask[struct{ Accuracy float64 }](d, "evaluate --data letters"+flags).Accuracy
	}
	if accuracy(foreign) != 1 || accuracy(foreign+" --classes j,i,h,g,f,e,d,c,b,a") != 0 {
		d.Error("the classes are not in the folders' order, or not in that of --classes")
	}
	d.finish(d.start("evaluate --data letters --weights own/weights.safetensors"), 2, "not among the 10")
	d.finish(d.start("evaluate --data letters --classes a,b"+foreign), 2, "have 10 classes")
}

func checkHub(d desk, own experiment.Prediction) {
	configs := map[string]string{
		"timm/digits": `{"architecture": "icpnet", "label_names": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"],
			"pretrained_cfg": {"input_size": [1, 32, 32], "mean": [0.5], "std": [2]}}`,
		"timm/unknown": `{"architecture": "icpnet_x"}`,
		"timm/altered": `{"architecture": "icpnet", "model_args": {"act_layer": "silu"}}`,
		"other/kind":   `{"architectures": ["ResNetForImageClassification"]}`,
	}
	tensors := d.read("foreign.safetensors")
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		switch name, _, _ := strings.Cut(r.URL.Path[1:], "/resolve/"); {
		case configs[name] != "" && path.Base(r.URL.Path) == "config.json":
			fmt.Fprint(w, configs[name])
		case name == "timm/digits":
			fmt.Fprint(w, tensors)
		default:
			d.Errorf("%s was asked for", r.URL.Path)
		}
	}))
	defer hub.Close()
	d.environment = []string{"HF_ENDPOINT=" + hub.URL, "HF_HOME=" + d.path("hub"), "HF_HUB_CACHE=", "HF_HUB_OFFLINE=", "HF_TOKEN=", "HF_TOKEN_PATH="}
	got := ask[[]experiment.Prediction](d, "predict a.png --weights timm/digits --set width=8")[0]
	want := ask[[]experiment.Prediction](d, "predict a.png --mean 0.5 --deviation 2 --classes a,b,c,d,e,f,g,h,i,j"+foreign)[0]
	if !slices.Equal(got.Logits, want.Logits) || got.Label != want.Label || slices.Equal(got.Logits, own.Logits) {
		d.Errorf("got %v, want %v", got, want)
	}
	for name, cause := range map[string]string{
		"timm/unknown": "unknown backbone", "timm/altered": "model_args", "hf:other/kind": "not timm's", "runs/first": "write hf:runs/first",
	} {
		d.finish(d.start("predict a.png --weights "+name), 2, cause)
	}
}

func checkGradCAM(d desk, own experiment.Prediction) {
	const predict = "predict --weights own/weights.safetensors a.png b.png"
	if top := own.Top; len(top) != 5 || top[0].Label != own.Label || top[0].Probability < top[4].Probability || top[0].Probability >= 1 {
		d.Error(top)
	}
	if lines := strings.Count(d.run(predict+" --top5"), "\n"); lines != 12 {
		d.Errorf("%d lines", lines)
	}
	first := ask[[]experiment.Prediction](d, predict+" --gradcam maps")[0].GradCAM
	second := ask[[]experiment.Prediction](d, predict+" --gradcam maps --layer ini --class 7")[0].GradCAM
	if first.Layer != "final" || first.Class != own.Label || second.Class != "7" || second.Peak <= 0 || d.read(first.File) == d.read(second.File) {
		d.Error(first, second)
	}
	if drawn := rig.Must(imagefile.Read(d.path("maps/b-gradcam-2.png")))(d.T); drawn.Width != 32 || drawn.Channels != 3 {
		d.Error(drawn.Width, drawn.Channels)
	}
	d.finish(d.start(predict+" --gradcam maps --layer pooled"), 2, "no places", "percept layers icpnet")
	d.finish(d.start(predict+" --gradcam maps --class seven"), 2, "unknown class")
	d.finish(d.start(predict+" --layer ini"), 2, "--gradcam")
	layers := ask[[]model.Layer](d, "layers icpnet --set size=32 --set width=8")
	if first := layers[0]; first.Name != "ini" || !slices.Equal(first.Shape, []int{16, 16, 8}) || first.Obstacle != "" {
		d.Error(layers)
	}
}

// The recorded rows are from bench/silhouettes.py.
func TestPretrainedResNetsGivePyTorchsAnswers(t *testing.T) {
	if os.Getenv("PERCEPT_SHARED") == "" || os.Getenv("PERCEPT_HUB") == "" {
		t.Skip("needs the silhouettes in PERCEPT_SHARED, and PERCEPT_HUB=1 to allow a download of 150 MB")
	}
	d := newDesk(t)
	rows := func(text string) [][]string { return rig.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t) }
	silhouettes := filepath.Join(os.Getenv("PERCEPT_SHARED"), "data", "silhouettes")
	for _, name := range []string{"resnet18", "resnet50"} {
		d.run(fmt.Sprintf("evaluate --weights timm/%s.a1_in1k --data %s --limit 16 --intervals 6 --directions ul --predictions %[1]s.csv", name, silhouettes))
		got := rows(d.read(name + ".csv"))
		answer, probability := slices.Index(got[0], "answer"), slices.Index(got[0], "answer_probability")
		for _, want := range rows(string(rig.Must(os.ReadFile("testdata/silhouettes-" + name + ".csv"))(t)))[1:] {
			at := slices.IndexFunc(got, func(row []string) bool { return slices.Equal(row[:2], want[:2]) && row[2] != "1" })
			if at < 0 {
				t.Fatalf("%s has no answer for %v", name, want)
			}
			gap := rig.Must(strconv.ParseFloat(got[at][probability], 64))(t) - rig.Must(strconv.ParseFloat(want[3], 64))(t)
			if got[at][answer] != want[2] || math.Abs(gap) > 1e-3 {
				t.Errorf("%s: got %v, want %v", name, got[at], want)
			}
		}
	}
}
