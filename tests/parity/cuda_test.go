//go:build nvidia

package parity

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/cuda"
)

func newCUDA(t *testing.T) *cuda.Device {
	device := must(cuda.New(cuda.Options{}))(t)
	t.Cleanup(device.Close)
	t.Log("on", device.Device())
	return device
}

func TestCUDASmall(t *testing.T) { newSubject(t, "small").checkAdapter(t, newCUDA(t)) }

func TestCUDAFull(t *testing.T) {
	device := newCUDA(t)
	if testing.Short() || strings.Contains(device.Device().Kernels, "stand-in") {
		t.Skip("trains ICPNet at full size, which needs a real GPU")
	}
	newSubject(t, "full").checkAdapter(t, device)
}
