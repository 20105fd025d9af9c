//go:build nvidia

package cuda_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/percept-vision/percept/adapters/cuda"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
)

func needStandIn(t *testing.T) {
	if name := newDevice(t, cuda.Options{}).Device().Kernels; !strings.Contains(strings.ToLower(name), "stand-in") {
		t.Skipf("%s cannot be made to fail", name)
	}
}

// outerProducts has a temporary of 1 MB for each sample. If coupled, all of them must be held at once.
func outerProducts(t *testing.T, device ports.Compute, batch int, coupled bool) *computetest.Session {
	x := graph.New().Input("x", batch, 512, 1)
	y := x.MatMulT(x)
	if coupled {
		y = y.Sub(y.Mean(0, 1, 2))
	}
	session := computetest.Start(t, device, graph.Program{Outputs: map[string]*graph.Node{"y": y.Abs().Max(1)}}, map[string][]float64{"x": noise(batch * 512)})
	t.Cleanup(session.Close)
	return session
}

func TestABatchThatDoesNotFitIsSplitOrNamesOneThatDoes(t *testing.T) {
	needStandIn(t)
	const batch = 20
	large := newDevice(t, cuda.Options{})
	roomy := outerProducts(t, large, batch, false)
	roomy.Run()
	want := roomy.Read("y")
	large.Close()

	t.Setenv("PERCEPT_STANDIN_MEMORY", strconv.Itoa(40<<20))
	core, logs := observer.New(zap.WarnLevel)
	device := newDevice(t, cuda.Options{Logger: zap.New(core)})
	// What another program holds leaves room for about half of the batch.
	if _, err := device.Allocate(graph.Shape{6 << 20}); err != nil {
		t.Fatal(err)
	}
	tight := outerProducts(t, device, batch, false)
	tight.Run()
	if !slices.Equal(tight.Read("y"), want) || logs.FilterMessageSnippet("in parts").Len() != 1 {
		t.Errorf("a split batch gave other results, or the log does not tell of it: %v", logs.All())
	}

	coupled := outerProducts(t, device, batch, true)
	err := coupled.Executable.Run(t.Context(), coupled.Bindings)
	named := regexp.MustCompile(`a batch of (\d+) would fit`).FindStringSubmatch(fmt.Sprint(err))
	if !ports.IsBadInput(err) || named == nil {
		t.Fatalf("got %v, want a batch size", err)
	}
	fitting, _ := strconv.Atoi(named[1])
	if outerProducts(t, device, fitting, true).Run(); fitting < 4 {
		t.Errorf("%d is needlessly small", fitting)
	}
}

// everyCall makes each call of the adapter at least once, and returns the first error.
func everyCall(t *testing.T, logger *zap.Logger) error {
	device, err := cuda.New(cuda.Options{TF32: true, Profile: true, Logger: logger})
	if err != nil {
		return err
	}
	defer device.Close()
	g := graph.New()
	x := g.Input("x", 2, 4, 4)
	y := x.MatMul(x).MatMul(g.Constant(noise(16), 4, 4)).Pad(1, 1, 0)
	program, err := device.Compile(t.Context(), graph.Program{Outputs: map[string]*graph.Node{"y": y, "again": y}})
	if err != nil {
		return err
	}
	tensors := map[string]ports.Tensor{}
	for name, shape := range map[string]graph.Shape{"x": x.Shape, "y": y.Shape, "again": y.Shape} {
		if tensors[name], err = device.Allocate(shape); err != nil {
			return err
		}
	}
	if err := device.UploadBytes(tensors["x"], make([]uint8, x.Shape.Size())); err != nil {
		return err
	}
	if err := program.Run(t.Context(), ports.Bindings{Inputs: tensors, Outputs: tensors}); err != nil {
		return err
	}
	return device.Download(tensors["y"], make([]float32, y.Shape.Size()))
}

func TestEveryStatusIsChecked(t *testing.T) {
	needStandIn(t)
	if err := everyCall(t, nil); err != nil {
		t.Fatal(err)
	}
	for call := range strings.FieldsSeq(`cuDriverGetVersion:1 cuDeviceGet:1 cuDeviceGetName:1 cuDeviceGetAttribute:1 cuDeviceGetAttribute:2
		cuDevicePrimaryCtxRetain:1 cuCtxSetCurrent:1 cuCtxSynchronize:1 cuMemGetInfo:1 cuMemAlloc:1 cuMemAlloc:4 cuMemFree:1
		cuMemcpyHtoD:1 cuMemcpyHtoD:2 cuMemcpyDtoH:1 cuMemcpyDtoD:1 cuMemsetD32:1 cuMemsetD32:4 cuModuleLoadData:1 cuModuleGetFunction:1
		cuModuleUnload:1 cuLaunchKernel:1 cuLaunchKernel:2 cuEventCreate:1 cuEventRecord:1 cuEventRecord:2 cuEventSynchronize:1
		cuEventElapsedTime:1 cuEventDestroy:1 nvrtcVersion:1 nvrtcGetNumSupportedArchs:1 nvrtcGetSupportedArchs:1 nvrtcCreateProgram:1
		nvrtcCompileProgram:1 nvrtcGetCUBINSize:1 nvrtcGetCUBIN:1 nvrtcDestroyProgram:1
		cublasCreate:1 cublasSetMathMode:1 cublasSgemm:1 cublasSgemmStridedBatched:1 cublasDestroy:1 cuDevicePrimaryCtxRelease:1`) {
		t.Setenv("PERCEPT_STANDIN_FAIL", call)
		core, warnings := observer.New(zap.WarnLevel)
		if err := everyCall(t, zap.New(core)); err == nil && warnings.Len() == 0 {
			t.Errorf("the failure of %s went unnoticed", call)
		}
	}
}
