package bound

import (
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Reader downloads into memory that it uses again, so an array lasts only until the next. Fresh pages
// for each of a large model's would cost as much as writing them to disk.
type Reader struct {
	from   *Variables
	buffer []float32
}

// Reader begins with no memory.
func (v *Variables) Reader() *Reader { return &Reader{from: v} }

// Get downloads a variable.
func (r *Reader) Get(name string) (ports.Array, error) {
	node := r.from.declared[name]
	if node == nil {
		return ports.Array{}, fmt.Errorf("there is no variable %q", name)
	}
	return r.download(r.from.variables[name], node.Shape)
}

// GetState downloads one of a state's variables, whose shape the caller knows.
func (r *Reader) GetState(state State, name string, shape graph.Shape) (ports.Array, error) {
	return r.download(state[name], shape)
}

func (r *Reader) download(tensor ports.Tensor, shape graph.Shape) (ports.Array, error) {
	if shape.Size() > len(r.buffer) {
		r.buffer = make([]float32, shape.Size())
	}
	array := ports.Array{Shape: shape.Clone(), Values: r.buffer[:shape.Size()]}
	return array, r.from.compute.Download(tensor, array.Values)
}

// SetState uploads one of a state's variables.
func (v *Variables) SetState(state State, name string, values []float32) error {
	if err := v.compute.Upload(state[name], values); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	return nil
}
