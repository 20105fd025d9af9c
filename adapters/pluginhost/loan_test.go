package pluginhost

import (
	"errors"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
)

func TestTheHostFillsOnlyAPluginsOwnTensors(t *testing.T) {
	device, err := cpu.New(cpu.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	lent, got := &loan{Compute: device}, []float32{0}
	hosts, hostsErr := device.Allocate(graph.Shape{1})
	own, ownErr := lent.Allocate(graph.Shape{1})
	if err := errors.Join(hostsErr, ownErr, lent.fill(own, []float32{7}), device.Download(own, got)); err != nil || got[0] != 7 {
		t.Fatal(got, err)
	}
	if lent.fill(hosts, []float32{7}) == nil {
		t.Error("the host's own tensor was filled")
	}
}
