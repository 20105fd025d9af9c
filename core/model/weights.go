package model

import (
	"fmt"
	"maps"
	"strings"

	"github.com/percept-vision/percept/core/wording"
	"github.com/percept-vision/percept/ports"
)

// Load sets every variable. If the names or shapes are not the model's, it changes nothing.
func (m *Model) Load(tensors map[string]ports.Array) error { return m.load(InMemory(tensors)) }

// InMemory is ports.Tensors that are held in memory.
type InMemory map[string]ports.Array

// Tensor implements ports.Tensors.
func (m InMemory) Tensor(name string) (ports.Array, error) { return m[name], nil }

// Read implements ports.Tensors.
func (m InMemory) Read(name string, into []float32) error {
	if len(m[name].Values) != len(into) {
		return fmt.Errorf("the tensor %q has %d values, not %d", name, len(m[name].Values), len(into))
	}
	copy(into, m[name].Values)
	return nil
}

// Shapes implements ports.Tensors.
func (m InMemory) Shapes() map[string][]int {
	shapes := make(map[string][]int, len(m))
	for name, array := range m {
		shapes[name] = array.Shape
	}
	return shapes
}

func (m *Model) load(tensors ports.Tensors) error {
	shapes := maps.Clone(tensors.Shapes())
	maps.DeleteFunc(shapes, func(name string, _ []int) bool {
		_, unused := m.unused[name]
		return unused && m.Declared(name) == nil
	})
	if faults := m.Mismatches(shapes); len(faults) > 0 {
		return ports.BadInput("the weights do not fit backbone %s with the options {%s}:\n  %s\nIf they were trained with other options, such as another size or width, set those.",
			m.spec.Backbone, wording.Assignments(m.spec.Options), strings.Join(faults, "\n  "))
	}
	return m.Fill(tensors.Read)
}

// Weights copies the model from the device, and adds the unused tensors that PyTorch demands.
func (m *Model) Weights() (ports.Weights, error) {
	tensors := maps.Clone(m.unused)
	maps.DeleteFunc(tensors, func(_ string, array ports.Array) bool { return len(array.Values) == 0 })
	for _, name := range m.Names() {
		array, err := m.Get(name)
		if err != nil {
			return ports.Weights{}, err
		}
		tensors[name] = array
	}
	return ports.Weights{Backbone: m.spec.Backbone, Options: m.spec.Options, Input: m.input, Classes: m.spec.Classes, Tensors: tensors}, nil
}
