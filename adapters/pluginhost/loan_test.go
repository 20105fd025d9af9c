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
	if err := errors.Join(hostsErr, ownErr, lent.Fill(own, []float32{7}), device.Download(own, got)); err != nil || got[0] != 7 {
		t.Fatal(got, err)
	}
	var closed error
	read := func(into []float32) error { into[0] = 8; return closed }
	if lent.Fill(hosts, []float32{7}) == nil || lent.FillFrom(hosts, 1, read) == nil {
		t.Error("the host's own tensor was filled")
	}
	err = errors.Join(lent.FillFrom(own, 1, read), lent.keepWeights())
	closed = errors.New("the job's file is closed")
	if err = errors.Join(err, device.Download(own, got)); err != nil || got[0] != 8 {
		t.Errorf("a weight that outlives its job is %v: %v", got, err)
	}
}
