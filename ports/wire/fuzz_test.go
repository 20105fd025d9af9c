package wire

import (
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// FuzzGraph demands that a graph which is accepted can be sent again, differentiated and compiled. It also
// reads the bytes as an observer's outline.
func FuzzGraph(f *testing.F) {
	add := func(message *wirev1.Program, _ map[string]uint32) {
		encoded, _ := proto.Marshal(message)
		f.Add(encoded)
	}
	add(encodeProgram(everyOp()))
	outline, _ := proto.Marshal(encodeOutline(1, ports.Outline{
		Size: 8, Channels: 1, Classes: []string{"a", "b"}, Layers: []ports.OutlineLayer{{Name: ports.OutputLogits, Shape: []int{2}}, {Name: "c", Shape: []int{2, 3, 4}}},
	}))
	f.Add(outline)
	for _, family := range graphtest.Families {
		add(encodeProgram(graph.Program{Outputs: map[string]*graph.Node{"out": family.Example(1, graphtest.Small).Result}}, nil))
	}
	device, err := cpu.New(cpu.Options{Threads: 1})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(device.Close)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		receive := func(into proto.Message) error {
			return newCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(encoded)}, into)
		}
		if message := new(wirev1.Outline); receive(message) == nil && checkOutline(decodeOutline(message)) == nil {
			for _, layer := range decodeOutline(message).Layers {
				if size := graph.Shape(layer.Shape).Size(); size < 1 || size > MaxObservedValues || !filepath.IsLocal(layer.Name) {
					t.Fatalf("an observer has the layer %+v", layer)
				}
			}
		}
		message := new(wirev1.Program)
		if receive(message) != nil {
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
