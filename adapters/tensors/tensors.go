// Package tensors is the bookkeeping that every compute adapter needs: which handle is which
// memory, whether a run's bindings fit its plan, and whether its Prepare stage is due.
package tensors

import (
	"errors"
	"fmt"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/ports"
)

// Table maps handles to a device's memory. The zero value is empty. Its user does the locking.
type Table[Memory any] struct {
	entries map[ports.Tensor]*entry[Memory]
	// clock numbers tensors, their changes and runs.
	clock uint64
}

type entry[Memory any] struct {
	memory           Memory
	size             int
	changed, boundAt uint64
	// written is whether the run that last bound it writes it.
	written bool
}

func (t *Table[Memory]) tick() uint64 {
	t.clock++
	return t.clock
}

// Add gives a handle to memory of size elements.
func (t *Table[Memory]) Add(memory Memory, size int) ports.Tensor {
	if t.entries == nil {
		t.entries = map[ports.Tensor]*entry[Memory]{}
	}
	now := t.tick()
	t.entries[ports.Tensor(now)] = &entry[Memory]{memory: memory, size: size, changed: now}
	return ports.Tensor(now)
}

// Remove forgets a tensor and releases its memory.
func (t *Table[Memory]) Remove(handle ports.Tensor, release func(Memory)) {
	if e := t.entries[handle]; e != nil {
		delete(t.entries, handle)
		release(e.memory)
	}
}

// Clear removes every tensor.
func (t *Table[Memory]) Clear(release func(Memory)) {
	for handle := range t.entries {
		t.Remove(handle, release)
	}
}

// Find returns a tensor's memory, if it has that many elements.
func (t *Table[Memory]) Find(handle ports.Tensor, size int) (memory Memory, err error) {
	switch e := t.entries[handle]; {
	case e == nil:
		return memory, errors.New("no such tensor")
	case e.size != size:
		return memory, fmt.Errorf("the tensor has %d elements, not %d", e.size, size)
	default:
		return e.memory, nil
	}
}

// Change is Find for a caller that will write the tensor.
func (t *Table[Memory]) Change(handle ports.Tensor, size int) (Memory, error) {
	memory, err := t.Find(handle, size)
	if err == nil {
		t.entries[handle].changed = t.tick()
	}
	return memory, err
}

// Binder resolves one plan's bindings, run after run.
type Binder[Memory any] struct {
	// Memory holds each binding's memory after Bind.
	Memory []Memory
	// Prepared is set by the adapter once the Prepare stage has run, and cleared by Bind when a
	// tensor that it read has changed.
	Prepared bool
	bindings []compile.Binding
	ages     []uint64
}

// NewBinder returns a binder for a plan.
func NewBinder[Memory any](plan *compile.Plan) *Binder[Memory] {
	count := len(plan.Bindings)
	return &Binder[Memory]{Memory: make([]Memory, count), bindings: plan.Bindings, ages: make([]uint64, count)}
}

// Bind looks up a run's tensors, and counts those that it writes as changed.
func (b *Binder[Memory]) Bind(t *Table[Memory], tensors ports.Bindings) (err error) {
	now := t.tick()
	for i, binding := range b.bindings {
		named := tensors.Variables
		switch binding.Role {
		case compile.Input:
			named = tensors.Inputs
		case compile.Output:
			named = tensors.Outputs
		case compile.Variable:
		}
		handle := named[binding.Name]
		if b.Memory[i], err = t.Find(handle, binding.Shape.Size()); err != nil {
			return fmt.Errorf("%s %q of shape %v: %w", binding.Role, binding.Name, binding.Shape, err)
		}
		e := t.entries[handle]
		if e.boundAt == now && (e.written || binding.Written) {
			return fmt.Errorf("%s %q: a tensor that the run writes is bound twice", binding.Role, binding.Name)
		}
		if e.boundAt, e.written = now, binding.Written; e.written {
			e.changed = t.tick()
		}
		if binding.Prepared && b.ages[i] != e.changed {
			b.ages[i], b.Prepared = e.changed, false
		}
	}
	return nil
}
