package bound

import (
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// GetState downloads one of a state's variables, whose shape the caller knows.
func (v *Variables) GetState(state State, name string, shape graph.Shape) (ports.Array, error) {
	array := ports.Array{Shape: shape.Clone(), Values: make([]float32, shape.Size())}
	return array, v.compute.Download(state[name], array.Values)
}

// SetState uploads one of a state's variables.
func (v *Variables) SetState(state State, name string, values []float32) error {
	if err := v.compute.Upload(state[name], values); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	return nil
}
