//go:build nvidia

package cuda_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// TestPlantedFaults shows that passing on the stand-in means something: each fault, put into the
// kernels' real source on its way to the compiler, fails the conformance suite for its own reason.
func TestPlantedFaults(t *testing.T) {
	needStandIn(t)
	for _, fault := range []struct{ name, family, old, with, diagnostic string }{
		{"index past the edge", "depthwise", "i < length;", "i <= length;", `out of bounds: reads \d+ bytes at in\d`},
		{"missing barrier", "reduce", "__syncthreads();", "", `reads shared \w+\[\d+\] before any thread wrote it`},
		{"shared write after the barrier", "reduce", "if (threadIdx.x < WIDTH) {", "shared[threadIdx.x] = 0; $&", `race: writes shared`},
		{"barrier that some skip", "reduce", "__syncthreads();", "if (threadIdx.x + 1 < blockDim.x) $&", `does not reach the barrier`},
		{"shuffle that some skip", "reduce", "x = Fold::join(x, __shfl", "if (threadIdx.x) $&", `thread 0: does not reach the shuffle`},
		{"shared overrun", "reduce", "HEIGHT + threadIdx.x]", "HEIGHT + threadIdx.x + 1]", `out of bounds: writes 4 bytes at shared`},
		{"local overrun", "map", "k < V; k++) all.v", "k <= V; k++) all.v", `out of bounds: index \d of an array`},
		{"misaligned vector", "map", "float4*>(from)", "float4*>(from + 1)", `misaligned access of 16 bytes to in\d`},
		{"write to an input", "map", "return {{*from}};", "*const_cast<float*>(from) = 0; $&", `writes in\d, which is const`},
		{"two threads, one output", "random", "out[i] =", "out[i / 2] =", `race: writes out0\[0\], which another thread wrote`},
	} {
		t.Run(fault.name, func(t *testing.T) {
			suite := exec.Command(os.Args[0], "-test.failfast", "-test.run", "^TestConformance$/^"+fault.family)
			suite.Env = append(os.Environ(), "PERCEPT_STANDIN_REPLACE="+regexp.QuoteMeta(fault.old), "PERCEPT_STANDIN_WITH="+fault.with)
			output, err := suite.CombinedOutput()
			if err == nil {
				t.Errorf("the suite passed:\n%s", output)
			}
			for _, want := range []string{"planted a fault", `kernel \w+, .*` + fault.diagnostic, "--- FAIL: TestConformance"} {
				if !regexp.MustCompile(want).Match(output) {
					t.Errorf("the output lacks %q:\n%s", want, output)
				}
			}
		})
	}
}
