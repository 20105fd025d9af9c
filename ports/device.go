package ports

import "fmt"

// The names by which a user chooses a device.
const (
	DeviceAuto = "auto"
	DeviceCPU  = "cpu"
	DeviceCUDA = "cuda"
)

// Device describes a compute adapter.
type Device struct {
	// Name is "cpu" or "cuda".
	Name string `json:"name"`
	// Kernels names the instruction set. Results repeat bit for bit on the same one.
	Kernels string `json:"kernels"`
	Threads int    `json:"threads"`
	// Precision is that of matrix products and dense convolutions.
	Precision Precision `json:"precision"`
}

func (d Device) String() string {
	if d.Name == DeviceCPU && d.Precision == BFloat16 {
		return fmt.Sprintf("%s (%s, %s, threads: %d)", d.Name, d.Kernels, d.Precision, d.Threads)
	}
	if d.Name == DeviceCPU {
		return fmt.Sprintf("%s (%s, threads: %d)", d.Name, d.Kernels, d.Threads)
	}
	return fmt.Sprintf("%s (%s, %s)", d.Name, d.Kernels, d.Precision)
}

// Precision is how exactly a device multiplies matrices. Tensors are float32 in every case.
type Precision string

// The precisions.
const (
	Float32 Precision = "float32"
	// TF32 keeps 10 of each factor's 23 bits, and sums in float32.
	TF32 Precision = "tf32"
	// BFloat16 keeps 7 of them, in the layers of a model and their gradients.
	BFloat16 Precision = "bf16"
)

// DeviceSettings are what an adapter in another process is opened with.
type DeviceSettings struct {
	Precision Precision
	// Profile makes the device time its kernels, which slows it.
	Profile bool
}

// Profiler is a Compute that can time its kernels.
type Profiler interface {
	// Profile gives the totals since the device was opened, slowest first.
	Profile() ([]KernelTime, error)
}

// KernelTime is what all the calls of one kernel took.
type KernelTime struct {
	Name    string  `json:"name"`
	Calls   int     `json:"calls"`
	Seconds float64 `json:"seconds"`
	// Operations counts the multiplications and additions of matrix products. Only the CPU gives it.
	Operations int64 `json:"operations,omitempty"`
}
