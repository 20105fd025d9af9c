package pidinet_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/teachers/pidinet"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// readNPY takes the last values of a file of little-endian float32.
func readNPY(t *testing.T, path string, count int) []float32 {
	content, values := rig.Must(os.ReadFile(path))(t), make([]float32, count)
	rig.Must(binary.Decode(content[len(content)-4*count:], binary.LittleEndian, values))(t)
	return values
}

func TestPublishedWeightsGiveTheAuthorsEdges(t *testing.T) {
	if os.Getenv("PERCEPT_SHARED") == "" {
		t.Skip("set PERCEPT_SHARED to the folder whose data/pidinet holds the authors' weights and the expected edge maps")
	}
	const height, width, area = 44, 60, 44 * 60
	folder, levels := filepath.Join(os.Getenv("PERCEPT_SHARED"), "data", "pidinet"), make([]float32, 3*area)
	for i, value := range readNPY(t, filepath.Join(folder, "golden_input.npy"), 3*area) {
		levels[i%area*3+i/area] = 255 * value
	}
	device, plugins := rig.Start(t)
	teacher := rig.Must(plugins.Teacher(t.Context(), "pidinet"))(t)
	for _, name := range []string{"pidinet", "pidinet-tiny"} {
		weights := filepath.Join(folder, "table5_"+name+".pth")
		// They are known by their checksums, and need no option.
		rig.Must(teacher.Label(t.Context(), ports.TeacherRequest{Size: 8, Options: ports.Options{"weights": weights}, Pictures: []picture.Picture{picture.New(1, 1, 1)}}))(t)
		got, worst := rig.Must(pidinet.Detect(t.Context(), device, weights, levels, height, width))(t), 0.0
		for i, want := range readNPY(t, filepath.Join(folder, "golden_"+name+"_edge.npy"), area) {
			worst = max(worst, math.Abs(float64(got[i]-want)))
		}
		if t.Logf("%s differs by at most %.2g", name, worst); !(worst <= 1e-4) {
			t.Fail()
		}
	}
}

func TestThePluginsProcessGivesPyTorchsEdges(t *testing.T) {
	const size = 36
	expected := rig.Must(tensorfile.Read("testdata/expected.pth"))(t)
	request := ports.TeacherRequest{Size: size, Options: ports.Options{"weights": "testdata/random.pth", "carv4": true, "thin": false, "floor": 0}}
	for i := range 3 {
		p := picture.New(size, size, 3)
		for at, level := range expected["pictures"].Row(i) {
			p.Pixels[at] = uint8(level)
		}
		request.Pictures = append(request.Pictures, p)
	}
	request.Pictures[2] = request.Pictures[2].Grey()
	_, plugins := rig.Start(t)
	labels := rig.Must(rig.Must(plugins.Teacher(t.Context(), "pidinet"))(t).Label(t.Context(), request))(t)
	for i, label := range labels {
		if slices.Max(label.Pixels)-slices.Min(label.Pixels) < 100 {
			t.Errorf("label %d is too flat to prove anything", i)
		}
		for at, want := range expected["edges"].Row(i) {
			if math.Abs(float64(label.Pixels[at])-255*float64(want)) > 0.5+255*1e-4 {
				t.Fatalf("label %d has %d at %d, not %v", i, label.Pixels[at], at, 255*want)
			}
		}
	}

	// Stored labels are shared by runs with any thread count, which group the pictures differently.
	device := rig.Must(cpu.New(cpu.Options{Threads: 5}))(t)
	defer device.Close()
	pidinet.Plugin.UseCompute(device)
	slices.Reverse(request.Pictures)
	for i, label := range rig.Must(pidinet.Plugin.Label(t.Context(), request))(t) {
		if !bytes.Equal(label.Pixels, labels[2-i].Pixels) {
			t.Errorf("label %d changes with its company", 2-i)
		}
	}
}

func TestFaultsSayWhatToGet(t *testing.T) {
	_, plugins := rig.Start(t)
	teacher := rig.Must(plugins.Teacher(t.Context(), "pidinet"))(t)
	for weights, want := range map[string]string{
		"":                        "option weights must name a file",
		"testdata/absent.pth":     "absent.pth",
		"testdata/make_random.py": "make_random.py",
		"testdata/random.pth":     "set the option carv4",
		"testdata/expected.pth":   "no convolution init_block.weight",
	} {
		_, err := teacher.Label(t.Context(), ports.TeacherRequest{Size: 8, Options: ports.Options{"weights": weights}, Pictures: []picture.Picture{picture.New(1, 1, 1)}})
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "research only") {
			t.Errorf("%q: got %v", weights, err)
		}
	}
}
