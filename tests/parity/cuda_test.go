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

func TestCUDASmall(t *testing.T) { newICPNet(t, "small").checkAdapter(t, newCUDA(t)) }

func TestCUDAFull(t *testing.T) {
	device := newCUDA(t)
	if testing.Short() || strings.Contains(device.Device().Kernels, "stand-in") {
		t.Skip("trains ICPNet at full size, which needs a real GPU")
	}
	newICPNet(t, "full").checkAdapter(t, device)
}

func TestCUDABaselinesSmall(t *testing.T) {
	eachSmallBaseline(t, func(t *testing.T, s subject) {
		if testing.Short() && s.name != "resnet18" && s.name != "vit_l_16" {
			t.Skip("has many kernels to compile; batch normalisation, pooling and attention are tested in the others")
		}
		checkBaselineOnCUDA(t, s)
	})
}

func TestCUDABaselinesFull(t *testing.T) { eachFullBaseline(t, checkBaselineOnCUDA) }

func checkBaselineOnCUDA(t *testing.T, s subject) { s.checkBaseline(t, newCUDA(t)) }
