//go:build nvidia

package cuda

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/percept-vision/percept/adapters/cuda/codegen"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// block is device memory that can grow.
type block struct {
	address cu.DevicePtr
	bytes   int64
}

func bytesOf(elements int) int64 { return 4 * int64(elements) }

func at(address cu.DevicePtr, elements int) cu.DevicePtr {
	return address + cu.DevicePtr(bytesOf(elements))
}

// grow makes a block large enough. What it held is lost if it was not.
func (d *Device) grow(b *block, bytes int64) error {
	if bytes <= b.bytes {
		return nil
	}
	d.release(b)
	address, err := cu.MemAlloc(bytes)
	if errors.Is(err, cu.OutOfMemory) && d.working.bytes > 0 {
		// Nothing lasts in working memory, and the next run takes what is left.
		d.release(&d.working)
		address, err = cu.MemAlloc(bytes)
	}
	if err != nil {
		return failed(fmt.Sprintf("taking %d MB of the GPU's memory", bytes>>20), err)
	}
	*b = block{address, bytes}
	return nil
}

func (d *Device) release(b *block) {
	if b.bytes > 0 {
		d.free(b.address)
	}
	*b = block{}
}

func (d *Device) free(address cu.DevicePtr) { d.warn(cu.MemFree(address)) }

// Allocate implements ports.Compute.
func (d *Device) Allocate(shape graph.Shape) (handle ports.Tensor, err error) {
	if err := shape.Check(); err != nil {
		return 0, fmt.Errorf("allocating %v: %w", shape, err)
	}
	err = d.do(func() error {
		var b block
		if err := d.grow(&b, bytesOf(shape.Size())); err != nil {
			return err
		}
		if err := cu.MemsetD32(b.address, 0, int64(shape.Size())); err != nil {
			d.release(&b)
			return failed("clearing a tensor", err)
		}
		handle = d.tensors.Add(b.address, shape.Size())
		return nil
	})
	return handle, err
}

// Upload implements ports.Compute.
func (d *Device) Upload(handle ports.Tensor, values []float32) error {
	return d.do(func() error {
		address, err := d.tensors.Change(handle, len(values))
		if err != nil {
			return err
		}
		return upload(address, values)
	})
}

func upload[T any](address cu.DevicePtr, values []T) error {
	return failed("uploading", cu.MemcpyHtoD(address, unsafe.Pointer(&values[0]), int64(len(values))*int64(unsafe.Sizeof(values[0]))))
}

// UploadBytes implements ports.Compute.
func (d *Device) UploadBytes(handle ports.Tensor, values []uint8) error {
	return d.do(func() error {
		address, err := d.tensors.Change(handle, len(values))
		if err != nil {
			return err
		}
		if len(values) > codegen.MostElements {
			return codegen.ErrTooLarge
		}
		widen := codegen.Widen(len(values))
		if err := d.kernels.load(context.Background(), []*codegen.Kernel{widen}); err != nil {
			return err
		}
		if err := d.grow(&d.staging, int64(len(values))); err != nil {
			return err
		}
		if err := upload(d.staging.address, values); err != nil {
			return err
		}
		return failed("widening bytes", d.kernels.launch(widen, []cu.DevicePtr{d.staging.address, address}))
	})
}

// Download implements ports.Compute.
func (d *Device) Download(handle ports.Tensor, values []float32) error {
	return d.do(func() error {
		address, err := d.tensors.Find(handle, len(values))
		if err != nil {
			return err
		}
		return failed("downloading", cu.MemcpyDtoH(unsafe.Pointer(&values[0]), address, bytesOf(len(values))))
	})
}

// Free implements ports.Compute. Once the device is closed there is nothing left to free.
func (d *Device) Free(handle ports.Tensor) {
	_ = d.do(func() error {
		d.tensors.Remove(handle, d.free)
		return nil
	})
}
