//go:build nvidia

package cuda

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"go.uber.org/zap"
	"gorgonia.org/cu"

	"github.com/percept-vision/percept/adapters/cuda/libraries"
	"github.com/percept-vision/percept/adapters/tensors"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Options configure a Device.
type Options struct {
	// TF32 lets matrix products round their inputs to 11 significant bits.
	TF32 bool
	// Cache is the folder of compiled kernels, or empty for none.
	Cache string
	// Profile times every command, which slows a run.
	Profile bool
	Logger  *zap.Logger
}

// Device implements ports.Compute on the first visible GPU.
type Device struct {
	options Options
	// A context is current on one thread, so that thread takes all calls, one at a time.
	mutex sync.Mutex
	calls chan func()

	gpu         cu.Device
	description ports.Device
	blas        *libraries.BLAS
	kernels     *kernelStore
	profile     *profile
	tensors     tensors.Table[cu.DevicePtr]
	executables map[*executable]bool
	// Programs run one at a time, so they all use the same working memory.
	working, staging block
	// undo releases what open has taken, last first.
	undo []func() error
}

var errClosed = errors.New("the device or program is closed")

// New opens the GPU and its libraries.
func New(options Options) (*Device, error) {
	if options.Logger == nil {
		options.Logger = zap.NewNop()
	}
	d := &Device{options: options, calls: make(chan func()), executables: map[*executable]bool{}}
	go func(calls <-chan func()) {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}(d.calls)
	if err := d.do(d.open); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// do runs a function on the context's thread.
func (d *Device) do(call func() error) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.calls == nil {
		return errClosed
	}
	result := make(chan error)
	d.calls <- func() { result <- call() }
	return <-result
}

func (d *Device) open() (err error) {
	if d.gpu, err = cu.GetDevice(0); err != nil {
		return failed("finding a GPU", err)
	}
	name, err := d.gpu.Name()
	if err != nil {
		return failed("asking for the GPU's name", err)
	}
	major, minor, err := d.gpu.ComputeCapability()
	if err != nil {
		return failed("asking for the GPU's capability", err)
	}
	driver := cu.Version()
	if driver < 0 {
		return errors.New("CUDA: the driver does not tell its version")
	}
	primary, err := d.gpu.RetainPrimaryCtx()
	if err != nil {
		return failed("opening "+name, err)
	}
	d.undo = append(d.undo, d.gpu.ReleasePrimaryCtx)
	if err := cu.SetCurrentContext(primary); err != nil {
		return failed("opening "+name, err)
	}
	capability := 10*major + minor
	newest := libraries.Newest(driver, capability)
	compiler, err := libraries.NewCompiler(newest, capability)
	if err != nil {
		return err
	}
	d.kernels = newKernelStore(compiler, d.options)
	d.undo = append(d.undo, d.kernels.close)
	if d.blas, err = libraries.NewBLAS(newest, d.options.TF32); err != nil {
		return err
	}
	d.undo = append(d.undo, d.blas.Close)
	if d.options.Profile {
		d.profile = &profile{times: map[string]ports.KernelTime{}}
		if err := d.profile.open(&d.undo); err != nil {
			return err
		}
	}
	d.description = ports.Device{Name: "cuda", Kernels: name, Threads: 1, Precision: ports.Float32}
	if d.options.TF32 {
		d.description.Precision = ports.TF32
	}
	return nil
}

// Close frees all that the device holds.
func (d *Device) Close() {
	_ = d.do(func() error {
		for e := range d.executables {
			e.close()
		}
		d.tensors.Clear(d.free)
		d.release(&d.working)
		d.release(&d.staging)
		for i := len(d.undo) - 1; i >= 0; i-- {
			d.warn(d.undo[i]())
		}
		// do holds the mutex.
		close(d.calls)
		d.calls = nil
		return nil
	})
}

// Device implements ports.Compute.
func (d *Device) Device() ports.Device { return d.description }

// Compile implements ports.Compute.
func (d *Device) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e := &executable{device: d, source: program}
	if err := e.planFrom(1); err != nil {
		return nil, err
	}
	return e, nil
}

// warn reports the failure of a call that has no caller to tell.
func (d *Device) warn(err error) {
	if err != nil {
		d.options.Logger.Warn("the GPU failed to release something", zap.Error(err))
	}
}

// failed names what a driver call was doing, if it failed.
func failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("CUDA: %s: %w", doing, err)
}
