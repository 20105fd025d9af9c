package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
)

const deviceName = "processor"

var madeUpProfile = []ports.KernelTime{{Name: "sum", Calls: 2, Seconds: 0.5}}

type profiled struct{ ports.Compute }

func (profiled) Profile() ([]ports.KernelTime, error) { return madeUpProfile, nil }

func openProcessor(settings ports.DeviceSettings) (ports.Compute, error) {
	fmt.Println("opening")
	if settings.Precision != ports.Float32 {
		return nil, ports.BadInput("no %s here", settings.Precision)
	}
	device, err := cpu.New(cpu.Options{Threads: 1})
	if settings.Profile {
		return profiled{device}, err
	}
	return device, err
}

func startProcessor(ctx context.Context, settings ports.DeviceSettings) (*Device, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return StartDevice(ctx, deviceName, self, settings, zap.NewNop())
}

func newDevice(t testing.TB) *Device {
	device, err := startProcessor(t.Context(), ports.DeviceSettings{Precision: ports.Float32, Profile: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return device
}

func TestDeviceConforms(t *testing.T) { computetest.Run(t, newDevice(t)) }

func TestDeviceSettingsAndDescriptionsCross(t *testing.T) {
	local, _ := cpu.New(cpu.Options{Threads: 1})
	defer local.Close()
	device := newDevice(t)
	if kernels, err := device.Profile(); err != nil || !slices.Equal(kernels, madeUpProfile) || device.Device() != local.Device() {
		t.Errorf("got %+v with the profile %v, %v", device.Device(), kernels, err)
	}
	device.Close()
	if _, err := device.Allocate(graph.Shape{1}); err == nil || !device.process.child.cmd.ProcessState.Success() {
		t.Errorf("after closing: %v, and the process: %v", err, device.process.child.cmd.ProcessState)
	}
	_, err := startProcessor(t.Context(), ports.DeviceSettings{Precision: ports.TF32})
	wantError(t, err, true, "percept-processor", "no tf32 here")
}

func TestArraysOfGrowingSizesCrossFromSeveralGoroutines(t *testing.T) {
	device := newDevice(t)
	var running sync.WaitGroup
	for worker := range 4 {
		running.Go(func() {
			for size := 1 + worker; size < 1<<22; size *= 3 {
				sent, received := make([]float32, size), make([]float32, size)
				for i := range sent {
					sent[i] = float32(i*4 + worker)
				}
				tensor, err := device.Allocate(graph.Shape{size})
				if err = errors.Join(err, device.Upload(tensor, sent), device.Download(tensor, received)); err != nil || !slices.Equal(sent, received) {
					t.Errorf("%d values changed: %v", size, err)
				}
			}
		})
	}
	running.Wait()
}

func TestAKilledDeviceIsNamed(t *testing.T) {
	device := newDevice(t)
	tensor, err := device.Allocate(graph.Shape{1})
	if err = errors.Join(err, device.process.child.cmd.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	<-device.process.child.exited
	for range 2 {
		wantError(t, device.Upload(tensor, []float32{1}), false, "percept-processor has ended", "its log ends:\n  opening")
	}
}

func TestFindDevice(t *testing.T) {
	plugins, current := t.TempDir(), t.TempDir()
	t.Setenv(FolderVariable, plugins)
	t.Setenv("PATH", current)
	t.Chdir(current)
	write(t, filepath.Join(current, "percept-gpu"), "", 0o700)
	_, err := FindDevice("gpu")
	wantError(t, err, false, "percept-gpu is not in", plugins)
	write(t, filepath.Join(plugins, "percept-gpu"), "", 0o700)
	if path, err := FindDevice("gpu"); err != nil || filepath.Dir(path) != plugins {
		t.Errorf("found %q, %v", path, err)
	}
}

// BenchmarkStep makes the calls of a training step with 700 variables and next to no arithmetic.
// The difference between its two parts is the cost of crossing.
func BenchmarkStep(b *testing.B) {
	local, _ := cpu.New(cpu.Options{Threads: 1})
	defer local.Close()
	for _, pixels := range []int{40 * 28 * 28, 40 * 224 * 224} {
		g, program := graph.New(), graph.Program{Updates: map[string]*graph.Node{}}
		for i := range 700 {
			name := fmt.Sprint("stage.block.layer.weight.", i)
			program.Updates[name] = g.Parameter(name, graph.Init{}, 1).Shift(1)
		}
		for name, device := range map[string]ports.Compute{"local": local, "child": newDevice(b)} {
			b.Run(fmt.Sprint(pixels, " pixels/", name), func(b *testing.B) {
				s, images := computetest.Start(b, device, program, nil), make([]float32, pixels)
				defer s.Close()
				tensor, err := device.Allocate(graph.Shape{pixels})
				for b.Loop() {
					err = errors.Join(err, device.Upload(tensor, images), device.Upload(tensor, images))
					for range 4 {
						s.Write("stage.block.layer.weight.0", images[:1])
					}
					s.Run()
					for range 4 {
						s.Read("stage.block.layer.weight.0")
					}
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
