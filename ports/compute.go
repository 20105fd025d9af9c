package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
)

// Tensor is a handle to float32 numbers that stay on a device. Zero is no tensor.
type Tensor uint64

// Compute is a device that runs graphs. It is safe for concurrent use, and runs one call at a time.
type Compute interface {
	Device() Device
	// Allocate makes a tensor of zeros.
	Allocate(shape graph.Shape) (Tensor, error)
	// Upload and Download copy a whole tensor.
	Upload(tensor Tensor, values []float32) error
	Download(tensor Tensor, values []float32) error
	// UploadBytes sets each element to a whole number from 0 to 255, and moves a quarter as much.
	UploadBytes(tensor Tensor, values []uint8) error
	Free(tensor Tensor)
	// Compile plans a program. It takes no working memory until the first run.
	Compile(ctx context.Context, program graph.Program) (Executable, error)
}

// Resident is a Compute whose tensors are in this process's memory, so that they need not be copied.
type Resident interface {
	// Memory is a tensor of that size itself. It may be used until the next run, or until the tensor is freed.
	Memory(tensor Tensor, size int, toChange bool) ([]float32, error)
	// Defer sets a tensor to what read writes. The device calls read when it needs the values, which
	// may be more than once, and never after Memory. The call that needed them returns read's error.
	Defer(tensor Tensor, size int, read func(into []float32) error) error
}

// Executable is a compiled program.
type Executable interface {
	// Run computes the outputs and updates the variables. After an error, outputs are undefined;
	// variables are all unchanged if the context was cancelled.
	Run(ctx context.Context, tensors Bindings) error
	// WorkingBytes is the memory that a run needs beside its bound tensors.
	WorkingBytes() int64
	Close()
}

// Bindings gives a tensor for every name that a program uses. Other names are ignored.
// A tensor that a run writes may be bound only once.
type Bindings struct {
	Inputs, Variables, Outputs map[string]Tensor
}
