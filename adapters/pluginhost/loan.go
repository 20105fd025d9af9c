package pluginhost

import (
	"errors"
	"sync"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// loan is the device as one plugin has it. It knows the plugin's tensors, so that the host can fill
// them on the plugin's word without reaching any others.
type loan struct {
	ports.Compute
	tensors sync.Map
}

func (l *loan) Allocate(shape graph.Shape) (ports.Tensor, error) {
	tensor, err := l.Compute.Allocate(shape)
	if err == nil {
		l.tensors.Store(tensor, true)
	}
	return tensor, err
}

func (l *loan) Free(tensor ports.Tensor) {
	l.tensors.Delete(tensor)
	l.Compute.Free(tensor)
}

func (l *loan) fill(tensor ports.Tensor, values []float32) error {
	if _, own := l.tensors.Load(tensor); !own {
		return errors.New("asked for a weight in a tensor that it did not make")
	}
	return l.Upload(tensor, values)
}
