package pluginhost

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// loan is the device as one plugin has it. It knows the plugin's tensors, so that the host can fill
// them on the plugin's word without reaching any others.
type loan struct {
	ports.Compute
	// tensors has each one's size in bytes, and bytes is their sum.
	tensors sync.Map
	bytes   atomic.Int64
}

// Allocate checks the sum only on the CPU, since a GPU refuses by itself.
func (l *loan) Allocate(shape graph.Shape) (ports.Tensor, error) {
	bytes := valueBytes * int64(shape.Size())
	if shape.Check() == nil && l.Device().Name == ports.DeviceCPU {
		if err := checkMemory("its tensors need", float64(l.bytes.Load()+bytes), "use a smaller batch, image or model"); err != nil {
			return 0, err
		}
	}
	tensor, err := l.Compute.Allocate(shape)
	if err == nil {
		l.tensors.Store(tensor, bytes)
		l.bytes.Add(bytes)
	}
	return tensor, err
}

func (l *loan) Free(tensor ports.Tensor) {
	if bytes, own := l.tensors.LoadAndDelete(tensor); own {
		l.bytes.Add(-bytes.(int64))
	}
	l.Compute.Free(tensor)
}

var errNotOwn = errors.New("asked for a weight in a tensor that it did not make")

// Fill implements wire.Filler.
func (l *loan) Fill(tensor ports.Tensor, values []float32) error {
	if _, own := l.tensors.Load(tensor); !own {
		return errNotOwn
	}
	return l.Upload(tensor, values)
}

// FillFrom implements wire.Filler. The device may call read again until keepWeights.
func (l *loan) FillFrom(tensor ports.Tensor, size int, read func(into []float32) error) error {
	if _, own := l.tensors.Load(tensor); !own {
		return errNotOwn
	}
	if resident, ok := l.Compute.(ports.Resident); ok {
		return resident.Defer(tensor, size, read)
	}
	values := make([]float32, size)
	if err := read(values); err != nil {
		return err
	}
	return l.Upload(tensor, values)
}

// keepWeights lets the tensors that a plugin holds beyond a job outlive the job's files.
func (l *loan) keepWeights() (err error) {
	if resident, ok := l.Compute.(ports.Resident); ok {
		l.tensors.Range(func(tensor, bytes any) bool {
			_, err = resident.Memory(tensor.(ports.Tensor), int(bytes.(int64)/valueBytes), false)
			return err == nil
		})
	}
	return err
}
