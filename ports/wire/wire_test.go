package wire

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// everyOp has each operation, with no field at zero.
func everyOp() (graph.Program, map[string]*graph.Node) {
	g := graph.New()
	kernel := g.Parameter("kernel", graph.Init{Distribution: graph.Flat, Centre: 1, Spread: 2}, 4, 1, 3, 3)
	window := graph.Window{Stride: [2]int{1, 2}, Dilation: [2]int{2, 1}, Padding: [2]int{3, 4}, Groups: 2}
	x := g.Input("image", 2, 6, 6, 2).Conv(kernel, window).Normalize(1e-5, 1, 2).Dropout(0.5)
	x = x.Slice(1, 3, 2, -1).Pad(2, 1, 2).Concat(1, x.Pad(2, 3, 0)).Max(1, 2).Reshape(2, 4)
	product := graph.MatMul{TransposeA: true, TransposeB: true}.Of(x, g.Constant([]float64{math.Pi, math.Inf(1)}, 1, 2))
	return graph.Program{
		Outputs: map[string]*graph.Node{"out": product, "solved": g.Input("matrix", 1, 4, 4).Solve(x, x.Exp(), x.Reshape(2, 1, 4))},
		Updates: map[string]*graph.Node{"count": g.Buffer("count", graph.Fill(3), 1).Shift(1)},
	}, map[string]*graph.Node{"aside": x.Exp()}
}

func formula(node *graph.Node) string {
	return fmt.Sprintf("%T%+v%v%v", node.Op, node.Op, node.Shape, mapSlice(node.Inputs, formula))
}

func TestEveryOperationSurvives(t *testing.T) {
	program, layers := everyOp()
	message, indices := encodeProgram(program, layers)
	sent := map[string]bool{}
	for _, node := range message.GetNodes() {
		sent[fmt.Sprintf("%T", node.GetOp())] = true
	}
	if defined := new(wirev1.Node).ProtoReflect().Descriptor().Oneofs().ByName("op").Fields().Len(); len(sent) != defined {
		t.Fatalf("the test has %d of the %d operations", len(sent), defined)
	}
	got, gotLayers, err := decodeProgram(message, indices)
	if err != nil {
		t.Fatal(err)
	}
	if want := mapSlice(append(program.Roots(), layers["aside"]), formula); !slices.Equal(mapSlice(append(got.Roots(), gotLayers["aside"]), formula), want) {
		t.Errorf("the graph changed from %v", want)
	}
}

func TestInvalidGraphsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*wirev1.Program){
		"the limit is 200000":     func(p *wirev1.Program) { p.Nodes = make([]*wirev1.Node, MaxNodes+1) },
		"inputs in all":           func(p *wirev1.Program) { p.Nodes[2].Inputs = make([]uint32, MaxEdges+1) },
		"update Percept":          func(p *wirev1.Program) { p.Nodes[2].Op = nil },
		"node 2 is used before":   func(p *wirev1.Program) { p.Nodes[2].Inputs[0] = 2 },
		"node 999 is used before": func(p *wirev1.Program) { p.Outputs["out"] = 999 },
		"do not fit the window":   func(p *wirev1.Program) { p.Nodes[2].Shape[1]++ },
		"at most":                 func(p *wirev1.Program) { p.Nodes[0].Shape[0] = math.MaxInt64 },
		"unknown function":        func(p *wirev1.Program) { p.Nodes[2].Op = &wirev1.Node_Map{Map: &wirev1.Map{Func: 99}} },
		`updates "kernel"`:        func(p *wirev1.Program) { p.Updates["kernel"] = 0 },
	} {
		message, _ := encodeProgram(everyOp())
		spoil(message)
		if _, _, err := decodeProgram(message, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSmallMessagesThatWouldSwellAreRefused(t *testing.T) {
	nested := structpb.NewNullValue()
	for range maxNesting {
		nested = structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{nested}})
	}
	deep, _ := proto.Marshal(nested)
	emptyNodes := bytes.Repeat([]byte{1<<3 | 2, 0}, 4<<20)
	for into, data := range map[proto.Message][]byte{new(structpb.Value): deep, new(wirev1.Program): emptyNodes} {
		if err := newCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(data)}, into); err == nil || proto.Size(into) > 0 {
			t.Errorf("%T was decoded: %v", into, err)
		}
	}
	// The largest graph of the most elaborate nodes passes.
	message, _ := encodeProgram(everyOp())
	convolution, _ := proto.Marshal(&wirev1.Program{Nodes: message.Nodes[2:3]})
	if need := MaxNodes * growth(convolution, message.ProtoReflect().Descriptor(), 0); message.Nodes[2].GetConv() == nil || need > maxGrowth {
		t.Errorf("a graph within the limits may need %d bytes", need)
	}
}

func TestDamagedBytesNeverPanic(t *testing.T) {
	message, _ := encodeProgram(everyOp())
	intact, err := proto.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	for range 5000 {
		damaged := slices.Clone(intact)
		damaged[random.IntN(len(damaged))] = byte(random.IntN(128) >> random.IntN(6))
		if proto.Unmarshal(damaged, message) != nil {
			continue
		}
		if _, _, err := decodeProgram(message, nil); err != nil {
			refused++
		}
	}
	if refused < 1000 {
		t.Errorf("only %d damaged graphs were refused", refused)
	}
}
