// Package cpu is the compute adapter for processors.
//
// Where a program treats the images of a batch independently, each core takes one image through
// all of it. Work is divided in ways that depend on shapes alone, and sums over a batch are taken
// in the order of its samples, so results do not depend on the number of threads.
package cpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/adapters/tensors"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// MaxThreads is far above any processor's count of cores.
const MaxThreads = 4096

// Options configure a Device.
type Options struct {
	// Threads is the number of workers. 0 means one for each core that the process may use.
	Threads int
	// Kernels is "avx512", "avx2" or "portable". Empty or "auto" takes the fastest.
	Kernels string
	// Memory is the most bytes to use. 0 means all that the machine, or its container or job, has.
	Memory int64
	// A precision that the kernels lack is taken as float32.
	ports.DeviceSettings
}

// Device implements ports.Compute.
type Device struct {
	kernels   *kernels.Set
	precision ports.Precision
	workers   []*worker
	// limit is the most bytes to use.
	limit   int64
	running sync.WaitGroup

	mutex   sync.Mutex
	closed  bool
	tensors tensors.Table[*memory]
	// Programs run one at a time, so they all use the same working memory.
	shared  memory
	private []memory
	profile profile
}

var errClosed = errors.New("the device or program is closed")

// New starts a device's workers.
func New(options Options) (*Device, error) {
	set, err := kernels.Choose(options.Kernels)
	if err != nil {
		return nil, ports.BadInput("%w", err)
	}
	threads := options.Threads
	if threads < 0 || threads > MaxThreads {
		return nil, ports.BadInput("threads must be between 1 and %d, or 0 for all cores, not %d", MaxThreads, threads)
	}
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	d := &Device{kernels: set, precision: ports.Float32, limit: cmp.Or(options.Memory, machine.Memory()), private: make([]memory, threads)}
	if options.Precision == ports.BFloat16 && set.Paired != nil {
		d.precision = ports.BFloat16
	}
	if options.Profile {
		d.profile = profile{}
	}
	for index := range threads {
		w := &worker{index: index, jobs: make(chan *executable)}
		d.workers = append(d.workers, w)
		go w.serve(&d.running)
	}
	return d, nil
}

// Close stops the workers and frees all tensors.
func (d *Device) Close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return
	}
	d.closed = true
	for i, w := range d.workers {
		close(w.jobs)
		w.scratch.release()
		d.private[i].release()
	}
	d.tensors.Clear((*memory).release)
	d.shared.release()
}

// Device implements ports.Compute.
func (d *Device) Device() ports.Device {
	return ports.Device{Name: "cpu", Kernels: d.kernels.Name, Threads: len(d.workers), Precision: d.precision}
}

// Allocate implements ports.Compute.
func (d *Device) Allocate(shape graph.Shape) (ports.Tensor, error) {
	if err := shape.Check(); err != nil {
		return 0, fmt.Errorf("allocating %v: %w", shape, err)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return 0, errClosed
	}
	t := &memory{}
	if err := t.reserve(shape.Size()); err != nil {
		return 0, err
	}
	return d.tensors.Add(t, shape.Size()), nil
}

// Upload implements ports.Compute.
func (d *Device) Upload(handle ports.Tensor, values []float32) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	t, err := settled(d.tensors.Change(handle, len(values)))
	if err == nil {
		d.copyValues(t.values, values)
	}
	return err
}

// UploadBytes implements ports.Compute.
func (d *Device) UploadBytes(handle ports.Tensor, values []uint8) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	t, err := settled(d.tensors.Change(handle, len(values)))
	if err == nil {
		for i, value := range values {
			t.values[i] = float32(value)
		}
	}
	return err
}

// Download implements ports.Compute.
func (d *Device) Download(handle ports.Tensor, values []float32) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	t, err := settled(d.tensors.Find(handle, len(values)))
	if err == nil {
		copy(values, t.values)
	}
	return err
}

// Free implements ports.Compute.
func (d *Device) Free(handle ports.Tensor) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.tensors.Remove(handle, (*memory).release)
}

// Compile implements ports.Compute.
func (d *Device) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return newExecutable(d, program)
}
