package computetest

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Session is a compiled program with a tensor for each of its names, which must all differ.
type Session struct {
	ports.Executable
	Bindings ports.Bindings
	t        testing.TB
	device   ports.Compute
	tensors  map[string]ports.Tensor
	sizes    map[string]int
	values   map[string][]float64
}

// Start compiles a program and uploads the values of its inputs and variables.
func Start(t testing.TB, device ports.Compute, program graph.Program, values map[string][]float64) *Session {
	t.Helper()
	executable, err := device.Compile(t.Context(), program)
	must(t, err)
	s := &Session{Executable: executable, t: t, device: device, tensors: map[string]ports.Tensor{}, sizes: map[string]int{}, values: values}
	s.Bindings = ports.Bindings{Inputs: s.tensors, Variables: s.tensors, Outputs: s.tensors}
	for _, named := range []map[string]*graph.Node{program.Inputs(), program.Variables(), program.Outputs, program.Updates} {
		for name, node := range named {
			if s.tensors[name] == 0 {
				s.tensors[name], err = device.Allocate(node.Shape)
				s.sizes[name] = node.Shape.Size()
				must(t, err)
			}
		}
	}
	s.Reset()
	return s
}

// Reset uploads the first values again, and fills the outputs with NaN.
func (s *Session) Reset() {
	for name, size := range s.sizes {
		values := make([]float32, size)
		for i := range values {
			values[i] = float32(math.NaN())
		}
		for i, value := range s.values[name] {
			values[i] = float32(value)
		}
		s.Write(name, values)
	}
}

// Run runs the program once.
func (s *Session) Run() {
	s.t.Helper()
	must(s.t, s.Executable.Run(s.t.Context(), s.Bindings))
}

// Write uploads a tensor.
func (s *Session) Write(name string, values []float32) {
	must(s.t, s.device.Upload(s.tensors[name], values))
}

// Read downloads a tensor.
func (s *Session) Read(name string) []float32 {
	values := make([]float32, s.sizes[name])
	must(s.t, s.device.Download(s.tensors[name], values))
	return values
}

// Close frees the program and its tensors.
func (s *Session) Close() {
	s.Executable.Close()
	for _, tensor := range s.tensors {
		s.device.Free(tensor)
	}
}
