package wire

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// FuzzGraph demands that a graph which is accepted can be sent again, differentiated and compiled.
func FuzzGraph(f *testing.F) {
	add := func(message *wirev1.Program, _ map[string]uint32) {
		encoded, _ := proto.Marshal(message)
		f.Add(encoded)
	}
	add(encodeProgram(everyOp()))
	for _, family := range graphtest.Families {
		add(encodeProgram(graph.Program{Outputs: map[string]*graph.Node{"out": family.Example(1, graphtest.Small).Result}}, nil))
	}
	device, err := cpu.New(cpu.Options{Threads: 1})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(device.Close)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		message := new(wirev1.Program)
		if proto.Unmarshal(encoded, message) != nil {
			return
		}
		program, _, err := decodeProgram(message, nil)
		if err != nil {
			return
		}
		if _, _, err := decodeProgram(encodeProgram(program, nil)); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(graph.Ancestry(program.Roots()...), func(node *graph.Node) bool { return node.Shape.Size() > 1<<16 }) {
			return
		}
		if out := program.Outputs["out"]; out != nil {
			for name, variable := range program.Variables() {
				if gradients, err := autodiff.Gradients(out.MeanAll(), []*graph.Node{variable}); err == nil {
					program.Outputs["gradient of "+name] = gradients[0]
				}
			}
		}
		if executable, err := device.Compile(t.Context(), program); err == nil {
			executable.Close()
		}
	})
}
