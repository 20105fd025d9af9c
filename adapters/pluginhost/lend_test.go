package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type borrowing struct {
	// Stranger is a handle that the plugin did not make.
	Stranger int `option:"stranger"`
}

type borrower struct {
	ports.Compute
	stranger ports.Tensor
}

var borrowerPlugin = sdk.BatchTeacher(sdk.Info{Name: "borrower"}, borrowing{}, func(_ context.Context, job sdk.Job, o borrowing) (sdk.Labeller, error) {
	return borrower{job.Compute, ports.Tensor(o.Stranger)}, nil
})

func (borrower) Close() {}

// Label doubles a pixel on the device, and frees nothing of its own. The label is its tensor's handle.
func (b borrower) Label(ctx context.Context, _ []picture.Picture, _ []string) ([]picture.Picture, error) {
	g, values := graph.New(), []float32{0}
	program, compiling := b.Compile(ctx, graph.Program{Outputs: map[string]*graph.Node{"y": g.Input("x", 1).Scale(2)}})
	x, first := b.Allocate(graph.Shape{1})
	y, second := b.Allocate(graph.Shape{1})
	run := func(x, y ports.Tensor) error {
		return program.Run(ctx, ports.Bindings{Inputs: map[string]ports.Tensor{"x": x}, Outputs: map[string]ports.Tensor{"y": y}})
	}
	if err := errors.Join(compiling, first, second, b.UploadBytes(x, []uint8{21}), run(x, y), b.Download(y, values)); err != nil || values[0] != 42 {
		return nil, fmt.Errorf("got %v: %w", values, err)
	}
	s := b.stranger
	refusals := []error{b.Upload(s, values), b.UploadBytes(s, []uint8{1}), b.Download(s, values), run(s, y), run(x, s)}
	if b.Free(s); slices.Contains(refusals, nil) {
		return nil, fmt.Errorf("the host's tensor gave %v", refusals)
	}
	return []picture.Picture{{Width: 1, Height: 1, Channels: 1, Pixels: []uint8{uint8(x)}}}, nil
}

func TestAPluginHasOnlyItsOwnTensorsAndOnlyWhileItLives(t *testing.T) {
	sockets := t.TempDir()
	t.Setenv("TMPDIR", sockets)
	t.Setenv(FolderVariable, t.TempDir())
	// The device is in a process of its own, as CUDA's is.
	device, values := newDevice(t), []float32{7}
	own, err := device.Allocate(graph.Shape{1})
	if err := errors.Join(err, device.Upload(own, values)); err != nil {
		t.Fatal(err)
	}
	for _, killed := range []bool{false, true} {
		host, err := New(testPlugins(), device, zap.NewNop())
		if err != nil {
			t.Fatal(err)
		}
		defer host.Close()
		p, err := host.start(t.Context(), ports.KindTeacher, "borrower")
		if err != nil {
			t.Fatal(err)
		}
		if left, _ := os.ReadDir(sockets); len(left) > 0 {
			t.Error("sockets are left in", left)
		}
		labels, err := teacher{p}.Label(t.Context(), ports.TeacherRequest{Options: ports.Options{"stranger": int(own)}, Pictures: make([]picture.Picture, 1), Size: 1})
		if err != nil {
			t.Fatal(err)
		}
		freed := func() bool { return device.Download(ports.Tensor(labels[0].Pixels[0]), values) != nil }
		if freed() || values[0] != 21 {
			t.Fatal("the plugin's tensor is not on the host's device")
		}
		if killed {
			p.child.kill()
			eventually(t, "the killed plugin's tensor freed", freed)
		}
		if host.Close(); !freed() || device.Download(own, values) != nil || values[0] != 7 {
			t.Errorf("the plugin's tensor is freed: %v; the host's holds %v", freed(), values)
		}
	}
}
