//go:build nvidia

package cuda

import (
	"context"
	"slices"

	"gorgonia.org/cu"

	"github.com/percept-vision/percept/adapters/cuda/codegen"
	"github.com/percept-vision/percept/adapters/tensors"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// executable implements ports.Executable.
type executable struct {
	device  *Device
	source  graph.Program
	program *codegen.Program
	binder  *tensors.Binder[cu.DevicePtr]
	kept    block
	// loaded means that the kernels and constants are on the device.
	loaded, closed bool
	args           []cu.DevicePtr
}

func (e *executable) WorkingBytes() int64 {
	e.device.mutex.Lock()
	defer e.device.mutex.Unlock()
	return e.need()
}

func (e *executable) Close() {
	_ = e.device.do(func() error {
		e.close()
		return nil
	})
}

func (e *executable) close() {
	e.device.release(&e.kept)
	delete(e.device.executables, e)
	e.closed = true
}

// Run can be cancelled until it starts to queue work, which then takes a moment.
func (e *executable) Run(ctx context.Context, bindings ports.Bindings) error {
	return e.device.do(func() error {
		if e.closed {
			return errClosed
		}
		e.device.executables[e] = true
		if err := e.fit(); err != nil {
			return err
		}
		if err := e.binder.Bind(&e.device.tensors, bindings); err != nil {
			return err
		}
		if err := e.load(ctx); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.queue(); err != nil {
			return err
		}
		if err := cu.Synchronize(); err != nil {
			return failed("running a program", err)
		}
		e.binder.Prepared = true
		return nil
	})
}

func (e *executable) load(ctx context.Context) error {
	if e.loaded {
		return nil
	}
	var kernels []*codegen.Kernel
	for _, command := range slices.Concat(e.program.Commands...) {
		if command.Kernel != nil {
			kernels = append(kernels, command.Kernel)
		}
	}
	if err := e.device.kernels.load(ctx, kernels); err != nil {
		return err
	}
	for _, constant := range e.program.Constants {
		if err := upload(at(e.kept.address, constant.Offset), constant.Values); err != nil {
			return err
		}
	}
	e.loaded = true
	return nil
}

func (e *executable) queue() error {
	for i, stage := range e.program.Stages {
		parts := 1
		if stage.Kind == compile.PerSample {
			parts = e.program.Samples
		} else if stage.Kind == compile.Prepare && e.binder.Prepared {
			continue
		}
		for part := range parts {
			for j := range e.program.Commands[i] {
				if err := e.queueTimed(&e.program.Commands[i][j], part); err != nil {
					return err
				}
			}
		}
	}
	for _, c := range e.program.Copies {
		if err := cu.MemcpyDtoD(e.address(c.To, 0), e.address(c.From, 0), bytesOf(c.Size)); err != nil {
			return failed("copying a result", err)
		}
	}
	return nil
}

func (e *executable) queueTimed(command *codegen.Command, part int) error {
	if profile := e.device.profile; profile != nil {
		return failed(command.Label, profile.time(command.Label, func() error { return e.queueCommand(command, part) }))
	}
	return failed(command.Label, e.queueCommand(command, part))
}

func (e *executable) queueCommand(command *codegen.Command, part int) error {
	e.args = e.args[:0]
	for _, arg := range command.Args {
		e.args = append(e.args, e.address(arg.Place, part))
	}
	switch {
	case command.FirstOnly && part > 0:
		return nil
	case command.Kernel != nil:
		return e.device.kernels.launch(command.Kernel, e.args)
	case command.Product != nil:
		return e.device.blas.Multiply(command.Product, [3]uintptr{uintptr(e.args[codegen.A]), uintptr(e.args[codegen.B]), uintptr(e.args[codegen.C])})
	default:
		return cu.MemsetD32(e.args[0], 0, int64(command.Args[0].Size))
	}
}

func (e *executable) address(place compile.Place, part int) cu.DevicePtr {
	base, sizes := e.device.working.address, e.program.Sizes
	switch place.Space {
	case compile.Kept:
		base = e.kept.address
	case compile.Shared:
	case compile.Private:
		base = at(base, sizes[compile.Shared])
	case codegen.Scratch:
		base = at(base, sizes[compile.Shared]+sizes[compile.Private])
	default:
		base = e.binder.Memory[place.Space-compile.FirstBinding]
	}
	return at(base, place.Offset+part*place.SampleStride)
}
