package experiment

import (
	"cmp"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// profiled returns what each kernel took during the work, slowest first, if the device times them.
func profiled(device ports.Compute, work func() error) ([]ports.KernelTime, error) {
	profiler, ok := device.(ports.Profiler)
	if !ok {
		return nil, work()
	}
	before, err := profiler.Profile()
	if err != nil {
		return nil, err
	}
	if err := work(); err != nil {
		return nil, err
	}
	earlier := map[string]ports.KernelTime{}
	for _, kernel := range before {
		earlier[kernel.Name] = kernel
	}
	kernels, err := profiler.Profile()
	for i, kernel := range kernels {
		kernels[i].Calls -= earlier[kernel.Name].Calls
		kernels[i].Seconds -= earlier[kernel.Name].Seconds
		kernels[i].Operations -= earlier[kernel.Name].Operations
	}
	slices.SortStableFunc(kernels, func(a, b ports.KernelTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return slices.DeleteFunc(kernels, func(kernel ports.KernelTime) bool { return kernel.Calls == 0 }), err
}
