//go:build nvidia

package cuda_test

import (
	"testing"

	"github.com/percept-vision/percept/adapters/cuda"
	"github.com/percept-vision/percept/ports/computetest"
)

func newDevice(t testing.TB, options cuda.Options) *cuda.Device {
	t.Helper()
	device, err := cuda.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return device
}

func TestConformance(t *testing.T) {
	computetest.Run(t, newDevice(t, cuda.Options{}))
}
