//go:build nvidia

package e2e

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
	"github.com/percept-vision/percept/tests/rig"
)

// brief takes six steps, with dropout and flips. Its rate is low because so narrow a network is
// chaotic at first: at 1e-4, the CPU's own instruction sets end as far apart as they have come.
const brief = `
data: {name: mnist-sample, train_limit: 12, test_limit: 10}
backbone: {name: icpnet, options: {width: 8, size: 32}}
losses: {cross-entropy: , hed: {weight: 0.02}}
teacher: {name: outline}
training: {epochs: 2, batch: 4, flip: true, select: last, optimizer: {name: sgd, rate: 1e-5, weight_decay: 1e-3}}
evaluation: {gratings: false}
`

// adapterFolder is a plugin folder. Were percept-cuda beside the program, every test would use it.
var adapterFolder = sync.OnceValues(func() (string, error) {
	if prebuilt != "" {
		return prebuilt, nil
	}
	folder := filepath.Join(filepath.Dir(program), "plugins")
	if output, err := exec.Command("../../tools/cuda/build", folder).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return folder, nil
})

func newCUDADesk(t *testing.T) desk {
	d := newDesk(t)
	d.write("brief.yaml", []byte(brief))
	d.environment = []string{"PERCEPT_PLUGIN_DIR=" + rig.Must(adapterFolder())(t), "PERCEPT_STANDIN_SOURCES=" + os.Getenv("PERCEPT_STANDIN_SOURCES")}
	return d
}

func TestCUDATrainsAsTheCPUDoesAndRepeats(t *testing.T) {
	d := newCUDADesk(t)
	onCPU, onCUDA := ask[results.Run](d, "run brief.yaml --out cpu --device cpu"), ask[results.Run](d, "run brief.yaml --out cuda --device cuda")
	for i, want := range onCPU.Training.Epochs {
		if got := onCUDA.Training.Epochs[i]; !(math.Abs(got.Loss-want.Loss) <= 1e-4*want.Loss) {
			t.Errorf("epoch %d has the loss %v, and %v on the CPU", i+1, got.Loss, want.Loss)
		}
	}
	d.run("run brief.yaml --out untrained --device cpu --set training.optimizer.rate=1e-30")
	d.compareChanges("untrained", "cpu", "cuda")

	d.finish(d.start("run brief.yaml --out again"), 0, "computing on cuda (")
	for _, file := range []string{"/weights.safetensors", "/results.json"} {
		if d.read("cuda"+file) != d.read("again"+file) {
			t.Error(file, "differs between two runs")
		}
	}
	if cached, _ := os.ReadDir(d.path("percept/kernels")); len(cached) == 0 || !strings.Contains(d.read("again/timings.json"), `"name": "cuda"`) {
		t.Errorf("%d files are cached, after a run on %s", len(cached), d.read("again/timings.json"))
	}

	d.run("run brief.yaml --out tf32 --precision tf32")
	if !strings.Contains(d.read("tf32/report.html"), "products ran in tf32") {
		t.Error("the report does not give the precision")
	}
	if !strings.Contains(d.read("tf32/config.yaml"), "precision: tf32") || !strings.Contains(d.read("tf32/timings.json"), `"precision": "tf32"`) {
		t.Error("the precision is not recorded")
	}
	if forecast := ask[experiment.Forecast](d, "check brief.yaml"); forecast.Device.Name != ports.DeviceCUDA || forecast.TrainRate <= 0 {
		t.Errorf("%+v", forecast)
	}
}

// compareChanges holds each tensor to a twentieth of what training changed in it, plus rounding.
func (d desk) compareChanges(start, want, got string) {
	read := func(run string) map[string]ports.Array {
		return rig.Must(tensorfile.Read(d.path(run + "/weights.safetensors")))(d.T)
	}
	distance := func(a, b []float32) (largest float64) {
		for i := range a {
			largest = max(largest, math.Abs(float64(a[i]-b[i])))
		}
		return largest
	}
	first, trained, telling, worst := read(start), read(got), 0, 0.0
	for name, tensor := range read(want) {
		change, rounding := distance(tensor.Values, first[name].Values), 3e-6*distance(tensor.Values, make([]float32, len(tensor.Values)))+3e-9
		off := distance(tensor.Values, trained[name].Values)
		if worst = max(worst, off/(change/20+rounding)); !(off <= change/20+rounding) {
			d.Errorf("%s is off by %.3g, and training changed it by %.3g", name, off, change)
		}
		if change > 10*rounding {
			telling++
		}
	}
	if d.Logf("the worst tensor is at %.2g of its bound", worst); telling < len(first)/2 {
		d.Errorf("training changed only %d of %d tensors", telling, len(first))
	}
}

func TestCUDAProfileCountsOnlyTheTimedSteps(t *testing.T) {
	d := newCUDADesk(t)
	const bench = "bench icpnet --mode infer --batch 1 --size 32 --set width=8 --profile --steps "
	one, three := ask[experiment.Throughput](d, bench+"1"), ask[experiment.Throughput](d, bench+"3")
	calls := func(kernels []ports.KernelTime) (sum int) {
		for _, kernel := range kernels {
			sum += kernel.Calls
		}
		return sum
	}
	if calls(one.Profile) == 0 || calls(three.Profile) != 3*calls(one.Profile) || !strings.Contains(d.run(bench+"1"), "CALLS A STEP") {
		t.Errorf("one step has %v, and three have %v", one.Profile, three.Profile)
	}
}

func TestCUDAWithNoGPUFallsBackOrFailsWithTheReason(t *testing.T) {
	d := newCUDADesk(t)
	d.environment = append(d.environment, "CUDA_VISIBLE_DEVICES=")
	d.finish(d.start("check brief.yaml"), 0, "computing on cpu (", "shows no GPU")
	d.finish(d.start("check brief.yaml --set device=cuda"), 2, "cannot compute on cuda", "shows no GPU")
}

func TestCUDAAdapterAndHostEndTogether(t *testing.T) {
	d := newCUDADesk(t)
	for _, victim := range []string{"adapter", "host"} {
		l := d.start("run brief.yaml --device cuda --set training.epochs=100000 --out " + victim)
		d.await("the run", func() bool { return d.has(victim + "/config.yaml") })
		children, err := d.children(l), errors.New("no child is the adapter")
		for id, command := range children {
			if strings.Contains(command, "device/cuda") {
				err = syscall.Kill(map[string]int{"adapter": id, "host": l.Process.Pid}[victim], syscall.SIGKILL)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		if victim == "adapter" {
			d.finish(l, 1, "percept-cuda has ended (signal: killed)")
		} else {
			d.finish(l, -1)
		}
		d.awaitEnd(children)
	}
}
