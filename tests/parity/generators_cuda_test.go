//go:build nvidia

package parity

import "testing"

func TestCUDAGeneratorsSmall(t *testing.T) {
	checkGenerators(t, "small", newCUDA(t), false, adapterBound)
}
