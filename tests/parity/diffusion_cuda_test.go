//go:build nvidia

package parity

import "testing"

func TestCUDADiffusionOneLevel(t *testing.T) {
	loadDiffusion(t, "velocity").check(t, deviceMachine(t, newCUDA(t)), adapterBound)
}

func TestCUDADiffusionThreeLevels(t *testing.T) {
	if testing.Short() {
		t.Skip("has many kernels to compile")
	}
	loadDiffusion(t, "grey").check(t, deviceMachine(t, newCUDA(t)), adapterBound, "ancestral")
}
