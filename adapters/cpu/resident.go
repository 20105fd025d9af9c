package cpu

import (
	"context"

	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// Defer implements ports.Resident.
func (d *Device) Defer(handle ports.Tensor, size int, read func(into []float32) error) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	t, err := d.tensors.Change(handle, size)
	if err == nil {
		t.leaveTo(&source{size: size, read: read})
	}
	return err
}

// Memory implements ports.Resident.
func (d *Device) Memory(handle ports.Tensor, size int, toChange bool) ([]float32, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	find := d.tensors.Find
	if toChange {
		find = d.tensors.Change
	}
	t, err := settled(find(handle, size))
	if err != nil {
		return nil, err
	}
	return t.values, nil
}

// source gives a tensor its values, so that it needs no memory while nothing reads it.
type source struct {
	size int
	read func(into []float32) error
	// spent means that the tensor has given its memory back once. It will not again.
	spent bool
}

func (m *memory) leaveTo(s *source) {
	m.release()
	m.source = s
}

// load gives a tensor its values, if it has left them to its source.
func (m *memory) load() (err error) {
	if s := m.source; s != nil && m.values == nil {
		if err = m.reserve(s.size); err == nil {
			err = s.read(m.values)
		}
		if m.source = s; err != nil {
			m.leaveTo(s)
		}
	}
	return err
}

// settled makes a tensor that was found hold its values from then on.
func settled(t *memory, err error) (*memory, error) {
	if err == nil {
		err = t.load()
	}
	if err != nil {
		return nil, err
	}
	t.source = nil
	return t, nil
}

// copyValues shares a large copy among the cores, since most of its time goes to clearing fresh pages.
func (d *Device) copyValues(dst, src []float32) {
	const hugePage = 1 << 19
	if len(src) <= hugePage {
		copy(dst, src)
		return
	}
	_ = parallel.AtMost(context.Background(), len(d.workers), ceilDiv(len(src), hugePage), func(part int) error {
		copy(dst[part*hugePage:], src[part*hugePage:min((part+1)*hugePage, len(src))])
		return nil
	})
}
