//go:build nvidia

package e2e

import "testing"

func TestCUDADecodesAsFastL2LiR(t *testing.T) {
	newCUDADesk(t).withDecodingData().decodeAsFastL2LiR("cuda")
}
