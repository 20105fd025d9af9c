//go:build nvidia

package cuda

import (
	"errors"
	"fmt"

	"go.uber.org/zap"
	"gorgonia.org/cu"

	"github.com/percept-vision/percept/adapters/cuda/codegen"
	"github.com/percept-vision/percept/adapters/tensors"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/ports"
)

// planFrom cuts the batch into the fewest equal parts, from least up, whose tensors can be indexed.
func (e *executable) planFrom(least int) error {
	batch, err := compile.BatchSize(e.source), error(nil)
	for parts := least; parts <= batch; parts++ {
		if batch%parts != 0 {
			continue
		}
		var program *codegen.Program
		if program, err = codegen.Generate(e.source, parts); err == nil {
			e.program, e.binder, e.loaded = program, tensors.NewBinder[cu.DevicePtr](program.Plan), false
			e.device.release(&e.kept)
		}
		if !errors.Is(err, codegen.ErrTooLarge) {
			return err
		}
	}
	return ports.BadInput("%w, which is too many for a GPU: use a smaller batch or smaller images", err)
}

// workingSize counts the elements of Shared, Private and Scratch, which lie in that order.
func (e *executable) workingSize() int {
	return e.program.Sizes[compile.Shared] + e.program.Sizes[compile.Private] + e.program.ScratchSize
}

func (e *executable) keptBytes() int64 { return bytesOf(e.program.Sizes[compile.Kept]) }

func (e *executable) need() int64 { return e.keptBytes() + bytesOf(e.workingSize()) }

// fit takes the memory for a run. If the batch does not fit, its parts run one after another.
// Sums over the batch, and statistics of it, still cover all of it.
func (e *executable) fit() error {
	d, before := e.device, e.program.Samples
	for e.kept.bytes < e.keptBytes() || d.working.bytes < bytesOf(e.workingSize()) {
		free, total, err := cu.MemInfo()
		if err != nil {
			return failed("asking for free memory", err)
		}
		// The driver and cuBLAS need some for their code.
		room := free + d.working.bytes + e.kept.bytes - min(total/16, 512<<20)
		if e.need() <= room {
			if err = e.reserve(); err == nil {
				break
			}
			// Another process may have taken the memory meanwhile.
			if !errors.Is(err, cu.OutOfMemory) {
				return err
			}
		}
		if batch := compile.BatchSize(e.source); e.program.Samples == batch {
			return e.outOfMemory(batch, room)
		}
		if err := e.planFrom(e.program.Samples + 1); err != nil {
			return err
		}
	}
	if e.program.Samples != before {
		d.options.Logger.Warn("the batch does not fit the GPU's memory, so it runs in parts", zap.Int("parts", e.program.Samples))
	}
	return nil
}

func (e *executable) reserve() error {
	d := e.device
	d.release(&d.working)
	if err := d.grow(&e.kept, e.keptBytes()); err != nil {
		return err
	}
	return d.grow(&d.working, bytesOf(e.workingSize()))
}

func (e *executable) outOfMemory(batch int, room int64) error {
	advice := "not even a batch of 1 would fit: use a smaller model or smaller images"
	growing := bytesOf(e.program.BatchShare)
	if spare := room - (e.need() - growing); growing > 0 && spare*int64(batch) >= growing {
		advice = fmt.Sprintf("a batch of %d would fit", min(spare*int64(batch)/growing, int64(batch-1)))
	}
	return ports.BadInput("a batch of %d needs %d MB of the GPU's memory, and %d MB are free: %s", batch, e.need()>>20, max(room, 0)>>20, advice)
}
