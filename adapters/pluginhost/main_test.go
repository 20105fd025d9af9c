package pluginhost

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
	"github.com/percept-vision/percept/sdk"
)

const beHost = "--be-host"

// The test's executable also plays the built-in plugins, a device, and a host that can be killed.
func TestMain(m *testing.M) {
	wire.ServeDeviceIfAsked(deviceName, openProcessor)
	switch {
	case sdk.Requested():
		sdk.Serve(append(testPlugins(), unrulyPlugins()...)...)
	case len(os.Args) == 2 && os.Args[1] == beHost:
		host, err := New(testPlugins(), nil, zap.NewNop())
		if err != nil {
			panic(err)
		}
		for id := range host.plugins {
			p, err := host.start(context.Background(), id.kind, id.name)
			if err != nil {
				panic(err)
			}
			fmt.Print(p.child.ID(), " ")
		}
		device, err := startProcessor(context.Background(), ports.DeviceSettings{Precision: ports.Float32})
		if err != nil {
			panic(err)
		}
		fmt.Println(device.process.child.ID())
		_, _ = io.Copy(io.Discard, os.Stdin)
	case len(os.Args) == 3 && os.Args[1] == beHost:
		// Its plugin may never answer.
		host, _ := New(nil, nil, zap.NewNop())
		_ = host.Name(ports.PluginSource{Kind: ports.KindLoss, Name: "hed", Path: os.Args[2]})
		_, err := host.Loss(context.Background(), "hed")
		fmt.Println(err)
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		os.Exit(m.Run())
	}
}

type fault struct {
	Fault string `option:"fault"`
}

func testPlugins() []sdk.Plugin {
	backbone := sdk.Backbone(sdk.Info{Name: "faulty"}, fault{}, func(net *sdk.Net, o fault) *sdk.Node {
		fmt.Println("building\x1b[2J")
		x := net.Image(sdk.Preparation{Size: 2, Channels: 1, Mean: []float64{0}, Deviation: []float64{1}}).Reshape(net.Batch, -1)
		net.Update("runs", net.Buffer("runs", graph.Init{}, 1).Shift(1))
		switch o.Fault {
		case "exit":
			fmt.Fprint(os.Stderr, strings.Repeat("chatter\n", 100), "last words")
			os.Exit(3)
		case "panic":
			panic("out of ideas")
		case "shape":
			return x
		case "hang":
			fmt.Println("hanging")
			select {}
		}
		return net.Linear("head", x, net.Classes)
	})
	echo := sdk.Teacher(sdk.Info{Name: "echo"}, struct{}{}, func(p picture.Picture, _ int, _ struct{}) (picture.Picture, error) { return p, nil })
	return append(builtin.All(), backbone, echo, borrowerPlugin)
}

func newHost(t *testing.T, folder string) (*Host, *observer.ObservedLogs) {
	t.Setenv(FolderVariable, folder)
	core, logs := observer.New(zap.InfoLevel)
	host, err := New(testPlugins(), nil, zap.New(core))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	return host, logs
}

func build(ctx context.Context, host *Host, name string, options ports.Options) (ports.Model, error) {
	backbone, err := host.Backbone(ctx, name)
	if err != nil {
		return ports.Model{}, err
	}
	return backbone.Build(ctx, ports.BackboneRequest{Options: options, Batch: 2, Classes: 3, Training: true})
}

func wantError(t *testing.T, err error, badInput bool, parts ...string) {
	t.Helper()
	if err == nil || ports.IsBadInput(err) != badInput {
		t.Fatalf("got %v, want an error with bad input %v", err, badInput)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q is not in: %v", part, err)
		}
	}
}
