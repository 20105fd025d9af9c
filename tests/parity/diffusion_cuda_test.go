//go:build nvidia

package parity

import "testing"

func TestCUDADiffusionSmall(t *testing.T) {
	loadDiffusion(t, "grey").check(t, deviceMachine(t, newCUDA(t)), adapterBound, "ancestral")
}
