// Package bound keeps variables on a device, and compiled programs that are bound to them. Models
// and plugins share it, so it knows neither.
package bound

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// Variables are a network's parameters and buffers on a device, which its programs share.
type Variables struct {
	compute   ports.Compute
	declared  map[string]*graph.Node
	variables map[string]ports.Tensor
}

// NewVariables returns an empty set.
func NewVariables(compute ports.Compute) *Variables {
	return &Variables{compute: compute, declared: map[string]*graph.Node{}, variables: map[string]ports.Tensor{}}
}

// Declare adds the variables that the set lacks, as zeros.
func (v *Variables) Declare(nodes map[string]*graph.Node) (err error) {
	for name, node := range nodes {
		if v.declared[name] != nil {
			continue
		}
		if v.variables[name], err = v.compute.Allocate(node.Shape); err != nil {
			return err
		}
		v.declared[name] = node
	}
	return nil
}

// Names lists the variables in order.
func (v *Variables) Names() []string { return slices.Sorted(maps.Keys(v.declared)) }

// Declared is the node of a variable, or nil if there is none of that name.
func (v *Variables) Declared(name string) *graph.Node { return v.declared[name] }

// Tensor is the handle of a variable.
func (v *Variables) Tensor(name string) ports.Tensor { return v.variables[name] }

// Set uploads a variable.
func (v *Variables) Set(name string, values []float32) error {
	if err := v.compute.Upload(v.variables[name], values); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	return nil
}

// Get downloads a variable.
func (v *Variables) Get(name string) (ports.Array, error) { return v.Reader().Get(name) }

// View is Get for a caller that only looks, and only until the next run. It copies nothing if it need not.
func (v *Variables) View(name string) (ports.Array, error) {
	resident, ok := v.compute.(ports.Resident)
	if !ok || v.declared[name] == nil {
		return v.Get(name)
	}
	shape := v.declared[name].Shape
	values, err := resident.Memory(v.variables[name], shape.Size(), false)
	return ports.Array{Shape: shape.Clone(), Values: values}, err
}

// writeAll sets every variable, in place if it can, on all cores. The largest go first, so that none is left to the end.
func (v *Variables) writeAll(write func(name string, values []float32) error) error {
	names := v.Names()
	slices.SortStableFunc(names, func(a, b string) int { return v.declared[b].Shape.Size() - v.declared[a].Shape.Size() })
	return parallel.Each(context.Background(), len(names), func(i int) error {
		name, size := names[i], v.declared[names[i]].Shape.Size()
		if resident, ok := v.compute.(ports.Resident); ok {
			values, err := resident.Memory(v.variables[name], size, true)
			if err != nil {
				return err
			}
			return write(name, values)
		}
		values := make([]float32, size)
		if err := write(name, values); err != nil {
			return err
		}
		return v.Set(name, values)
	})
}

// Initialise gives every variable its first values.
func (v *Variables) Initialise(seed uint64) error {
	return v.writeAll(func(name string, values []float32) error {
		v.declared[name].Op.(graph.Variable).Draw(values, seed)
		return nil
	})
}

// Fill has read write every variable, on all cores at once.
func (v *Variables) Fill(read func(name string, into []float32) error) error {
	return v.writeAll(func(name string, values []float32) error {
		err := read(name, values)
		if err == nil && !(ports.Array{Values: values}).Finite() {
			return ports.BadInput("the tensor %q holds NaN or infinity, so the model's answers would mean nothing", name)
		}
		return err
	})
}

// Mismatches says how stored tensors of these shapes differ from the variables.
func (v *Variables) Mismatches(shapes map[string][]int) []string {
	var misshapen, missing, unknown []string
	for name, node := range v.declared {
		if shape, ok := shapes[name]; !ok {
			missing = append(missing, fmt.Sprintf("%q is missing: it would be %v", name, node.Shape))
		} else if !node.Shape.Equal(shape) {
			misshapen = append(misshapen, fmt.Sprintf("%q is %v, not %v", name, shape, node.Shape))
		}
	}
	for name, shape := range shapes {
		if v.declared[name] == nil {
			unknown = append(unknown, fmt.Sprintf("%q is not one of its tensors: it is %v", name, shape))
		}
	}
	return slices.Concat(some(misshapen, "of the wrong shape"), some(missing, "missing"), some(unknown, "unknown"))
}

func some(faults []string, kind string) []string {
	const shown = 12
	slices.Sort(faults)
	if rest := len(faults) - shown; rest > 1 {
		return append(faults[:shown], fmt.Sprintf("and %d more are %s", rest, kind))
	}
	return faults
}

// Close frees the variables.
func (v *Variables) Close() { free(v.compute, v.variables) }

func free(compute ports.Compute, tensors map[string]ports.Tensor) {
	for _, tensor := range tensors {
		if tensor != 0 {
			compute.Free(tensor)
		}
	}
	clear(tensors)
}
