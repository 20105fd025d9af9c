package model

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// eachVariable works on all cores. The largest variables go first, so that none is left to the end.
func (m *Model) eachVariable(work func(name string, node *graph.Node) error) error {
	names := slices.Sorted(maps.Keys(m.declared))
	slices.SortStableFunc(names, func(a, b string) int { return m.declared[b].Shape.Size() - m.declared[a].Shape.Size() })
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range names {
		group.Go(func() error { return work(name, m.declared[name]) })
	}
	return group.Wait()
}

// Initialise gives every variable its first values.
func (m *Model) Initialise(seed uint64) error {
	return m.eachVariable(func(name string, node *graph.Node) error {
		values := make([]float32, node.Shape.Size())
		node.Op.(graph.Variable).Draw(values, seed)
		return m.compute.Upload(m.variables[name], values)
	})
}

// Load sets every variable. If the names or shapes are not the model's, it changes nothing.
func (m *Model) Load(tensors map[string]ports.Array) error { return m.load(inMemory(tensors)) }

type inMemory map[string]ports.Array

func (m inMemory) Tensor(name string) (ports.Array, error) { return m[name], nil }

func (m inMemory) Shapes() map[string][]int {
	shapes := make(map[string][]int, len(m))
	for name, array := range m {
		shapes[name] = array.Shape
	}
	return shapes
}

// load holds one tensor for each core at a time.
func (m *Model) load(tensors ports.Tensors) error {
	if faults := m.mismatches(tensors.Shapes()); len(faults) > 0 {
		return ports.BadInput("the weights do not fit backbone %s with the options %s:\n  %s\nIf they were trained with other options, such as another size or width, set those.",
			m.spec.Backbone, describeOptions(m.spec.Options), strings.Join(faults, "\n  "))
	}
	return m.eachVariable(func(name string, _ *graph.Node) error {
		array, err := tensors.Tensor(name)
		if err != nil {
			return err
		}
		if !array.Finite() {
			return ports.BadInput("the tensor %q holds NaN or infinity, so the model's answers would mean nothing", name)
		}
		return m.compute.Upload(m.variables[name], array.Values)
	})
}

func describeOptions(options ports.Options) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		settings = append(settings, fmt.Sprint(name, "=", options[name]))
	}
	return "{" + strings.Join(settings, " ") + "}"
}

func (m *Model) mismatches(shapes map[string][]int) []string {
	var misshapen, missing, unknown []string
	for name, node := range m.declared {
		if shape, ok := shapes[name]; !ok {
			missing = append(missing, fmt.Sprintf("%q is missing: it would be %v", name, node.Shape))
		} else if !node.Shape.Equal(shape) {
			misshapen = append(misshapen, fmt.Sprintf("%q is %v, not %v", name, shape, node.Shape))
		}
	}
	for name, shape := range shapes {
		if _, unused := m.unused[name]; !unused && m.declared[name] == nil {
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

// Weights copies the model from the device, and adds the unused tensors that PyTorch demands.
func (m *Model) Weights() (ports.Weights, error) {
	tensors := maps.Clone(m.unused)
	maps.DeleteFunc(tensors, func(_ string, array ports.Array) bool { return len(array.Values) == 0 })
	for name, node := range m.declared {
		tensors[name] = ports.Array{Shape: node.Shape.Clone(), Values: make([]float32, node.Shape.Size())}
		if err := m.compute.Download(m.variables[name], tensors[name].Values); err != nil {
			return ports.Weights{}, err
		}
	}
	return ports.Weights{Backbone: m.spec.Backbone, Options: m.spec.Options, Input: m.input, Classes: m.spec.Classes, Tensors: tensors}, nil
}
