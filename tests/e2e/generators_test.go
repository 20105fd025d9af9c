package e2e

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestAGeneratorIsTrainedAndUsed(t *testing.T) {
	d, blocks := newDesk(t), rig.Cycle(5)
	for i := range blocks {
		d.write("seen/"+blocks.Name(i)+".png", rig.Must(imagefile.EncodePNG(rig.Must(blocks.Picture(i))(t)))(t))
	}
	d.write("stimulus.png", []byte(d.read("seen/3.png")))
	const backbone = " --weights endstop-mnist"
	const train = "generator train --generator gan --layer conv6 --data seen --exclude stimulus.png --out models/gan.safetensors" +
		" --set size=12 --set channels=1 --set width=2 --set steps=8 --set batch=2" + backbone
	if trained := ask[reconstruct.Trained](d, train); trained.Pictures != 4 || trained.LeftOut != 1 || !(trained.Deviations["conv6"] > 0) {
		t.Errorf("%+v", trained)
	}
	d.finish(d.start(train), 2, "is there already")
	d.run("features --layer conv4,conv6 --out features seen" + backbone)

	const gan = "reconstruct --generator gan --checkpoint models/gan.safetensors --features features"
	index := ask[reconstruct.Index](d, gan+" --out drawn")
	if p := rig.Must(imagefile.Read(d.path("drawn/4.png")))(t); p.Width != 12 || len(index.Pictures) != 5 || index.Rescaling != reconstruct.AboutMean || !d.has("drawn/reconstructions.json") {
		t.Errorf("%+v", index)
	}
	d.finish(d.start(gan+" --out drawn"), 2, "nothing is ever overwritten")

	// Decoding without errors adds no noise.
	d.run(gan + " --rescale none --out plain")
	d.run(gan + " --rescale none --noise 2 --noise-decoded features --noise-true features/conv6 --out noisy")
	if d.read("noisy/1_noise02.png") != d.read("plain/1.png") || d.read("plain/1.png") == d.read("drawn/1.png") {
		t.Error("the noise changed a picture, or the rescaling did not")
	}

	const icnn = "reconstruct --generator icnn --checkpoint models/gan.safetensors --layer conv4,conv6 --features features/{layer} --set iterations=2 --out searched" + backbone
	d.finish(d.start(icnn), 2, "reference deviation of layer conv4")
	if index := ask[reconstruct.Index](d, icnn+" --deviations seen"); len(index.Deviations) != 2 || !d.has("searched/0.png") {
		t.Errorf("%+v", index)
	}
}

func TestGeneratorsRefuseTheWrongFiles(t *testing.T) {
	d := newDesk(t)
	d.writeArray("x.npy", ports.Array{Shape: []int{1, 2}, Values: []float32{1, 2}})
	backbone := rig.Must(os.ReadFile("../../adapters/weightsfile/shipped/endstop-mnist.safetensors"))(t)
	d.write("backbone.safetensors", backbone)
	newer := `{"__metadata__":{"percept.generator.version":"2"}}`
	d.write("newer.safetensors", append([]byte{byte(len(newer)), 0, 0, 0, 0, 0, 0, 0}, newer...))
	for arguments, words := range map[string]string{
		"--checkpoint backbone.safetensors": "weights of the backbone endstop",
		"--checkpoint newer.safetensors":    "update Percept",
		"--layer a --deviations lost.mat":   "no such file",
		"--noise 3":                         "all three",
		"--rescale meen":                    `did you mean "mean"`,
		"--backbone caffenet":               "--weights",
		"":                                  "--checkpoint",
	} {
		d.finish(d.start("reconstruct --generator gan --features x.npy --out out "+arguments), 2, words)
	}
}

// foreignGAN is the smallest checkpoint of the published layout, for 4 features, with no metadata.
func foreignGAN(t *testing.T) []byte {
	header, size := map[string]any{}, 0
	for name, shape := range map[string]graph.Shape{
		"defc7.weight": {128, 4}, "defc6.weight": {128, 128}, "defc5.weight": {128, 128}, "deconv0.weight": {8, 3, 4, 4},
		"defc7.bias": {128}, "defc6.bias": {128}, "defc5.bias": {128}, "deconv0.bias": {3},
	} {
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{size, size + 4*shape.Size()}}
		size += 4 * shape.Size()
	}
	encoded := rig.Must(json.Marshal(header))(t)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(encoded))), encoded, make([]byte, size))
}

func TestAPublishedGeneratorReadsFC6AfterItsReLU(t *testing.T) {
	d := newDesk(t)
	d.write("foreign.safetensors", foreignGAN(t))
	for file, values := range map[string][]float32{"fc6.mat": {-1, 0, 2, 5}, "before.mat": {-9, -8, -7, 5}, "deviations.mat": {3}} {
		var encoded bytes.Buffer
		if err := arrayfile.WriteMAT(&encoded, "relu6", ports.Array{Shape: []int{1, len(values)}, Values: values}); err != nil {
			t.Fatal(err)
		}
		d.write(file, encoded.Bytes())
	}
	const gan = "reconstruct --generator gan --checkpoint foreign.safetensors --set size=8 --set width=2 --deviations deviations.mat "
	if index := ask[reconstruct.Index](d, gan+"--layer fc6 --features {layer}.mat --out drawn"); index.Deviations["relu6"] != 3 {
		t.Errorf("%+v", index)
	}
	d.finish(d.start(gan+"--features before.mat --out none"), 2, "before the ReLU")
	// A backbone, which deviations from pictures need, does not change the layer.
	d.finish(d.start(gan+"--features fc6.mat --weights endstop-mnist --out none"), 2, `"relu6"`)

	damaged := foreignGAN(t)
	copy(damaged[len(damaged)-2:], "\xff\x7f")
	d.write("foreign.safetensors", damaged)
	d.finish(d.start(gan+"--features fc6.mat --out none"), 2, "holds NaN")
}

func TestThePublishedDeviationsAndStimuliAreRead(t *testing.T) {
	shared, mnist := os.Getenv("PERCEPT_SHARED"), os.Getenv("PERCEPT_MNIST")
	if shared == "" || mnist == "" {
		t.Skip("needs PERCEPT_SHARED and PERCEPT_MNIST")
	}
	folder := filepath.Join(shared, "data", "fmri")
	deviations := rig.Must(reconstructions.ReadDeviations(filepath.Join(folder, "caffenet_feature_std.mat"), strings.Fields("relu6 conv1")))(t)
	if math.Abs(deviations["relu6"]-3.5391517) > 1e-6 || math.Abs(deviations["conv1"]-74.70661) > 1e-4 {
		t.Error(deviations)
	}
	digits := filepath.Join(folder, "digit69_28x28.mat")
	stimuli := rig.Must(reconstructions.Excluded(t.Context(), []string{digits + ":stimTrn", digits + ":stimTest"}))(t)
	kept, absent, err := reconstruct.Unlike(t.Context(), rig.Must(datasets.Library{}.OpenUnlabelled(t.Context(), mnist))(t), stimuli)
	if err != nil || absent != 0 || len(kept) != 59_900 {
		t.Error(len(kept), absent, err)
	}
}
