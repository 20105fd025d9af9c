package wire

import (
	"context"
	"math"
	"os"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

func TestPythonHasTheCurrentProtocol(t *testing.T) {
	var shipped descriptorpb.FileDescriptorSet
	encoded, err := os.ReadFile("../../sdk/python/src/percept_observer/protocol.binpb")
	if err != nil || proto.Unmarshal(encoded, &shipped) != nil || len(shipped.GetFile()) < 2 {
		t.Fatal("cannot read it", err)
	}
	for _, file := range shipped.GetFile() {
		current, err := protoregistry.GlobalFiles.FindFileByPath(file.GetName())
		if strings.HasPrefix(file.GetName(), "percept") && (err != nil || !proto.Equal(file, protodesc.ToFileDescriptorProto(current))) {
			t.Errorf("its %s is stale: run `go generate ./ports/wire/wirev1`", file.GetName())
		}
	}
}

// scriptedObserver sends what no SDK would.
type scriptedObserver struct {
	grpc.ClientConnInterface
	outline  *wirev1.Outline
	response *wirev1.RespondResponse
}

func (s scriptedObserver) Invoke(_ context.Context, _ string, _, reply any, _ ...grpc.CallOption) error {
	switch reply := reply.(type) {
	case *wirev1.Outline:
		proto.Merge(reply, s.outline)
	case *wirev1.RespondResponse:
		proto.Merge(reply, s.response)
	}
	return nil
}

func TestAllThatAnObserverSendsIsChecked(t *testing.T) {
	add := func(name string, shape ...int64) func(scriptedObserver) {
		return func(s scriptedObserver) {
			s.outline.Layers = append(s.outline.Layers, &wirev1.Outline_Layer{Name: name, Shape: shape})
		}
	}
	for words, spoil := range map[string]func(scriptedObserver){
		"":                       func(scriptedObserver) {},
		"size is 5000":           func(s scriptedObserver) { s.outline.Size = 5000 },
		"takes 2 channels":       func(s scriptedObserver) { s.outline.Channels = 2 },
		"not be negative":        func(s scriptedObserver) { s.outline.Batch = -1 },
		"its digest":             func(s scriptedObserver) { s.outline.Digest = "a\nb" },
		"has 0 layers":           func(s scriptedObserver) { s.outline.Layers = nil },
		"names 3 classes":        func(s scriptedObserver) { s.outline.Classes = []string{"a", "b", "c"} },
		"cannot name a class":    func(s scriptedObserver) { s.outline.Classes = []string{"a", "\x1b[2J"} },
		"one row of 2":           func(s scriptedObserver) { s.outline.Layers[0].Shape = []int64{2, 2} },
		"its edges":              add("edges", 1, 3, 3),
		`".." cannot name`:       add("..", 1),
		`"a/b" cannot name`:      add("a/b", 1),
		"two layers":             add("logits", 2),
		"has 0 axes":             add("scalar"),
		`"huge" has the shape`:   add("huge", 1<<20, 1<<44),
		`"empty" has the shape`:  add("empty", 3, 0),
		"sent 0 layers":          func(s scriptedObserver) { s.response.Shapes = nil },
		"shape [2 1], and not":   func(s scriptedObserver) { s.response.Shapes[0].Lengths = []int64{2, 1} },
		"sent 4 bytes of values": func(s scriptedObserver) { s.response.Values = s.response.Values[:4] },
		"NaN or an infinity":     func(s scriptedObserver) { s.response.Values = reinterpret[uint8]([]float32{0, float32(math.Inf(1))}) },
	} {
		sent := scriptedObserver{
			outline:  &wirev1.Outline{Size: 1, Channels: 1, Layers: []*wirev1.Outline_Layer{{Name: ports.OutputLogits, Shape: []int64{2}}}},
			response: &wirev1.RespondResponse{Shapes: []*wirev1.Shape{{Lengths: []int64{1, 2}}}, Values: reinterpret[uint8]([]float32{1, 2})},
		}
		spoil(sent)
		responder, err := (&Observer{Conn: sent, Explain: func(err error) error { return err }}).Open(t.Context(), nil)
		if err == nil {
			_, err = responder.Respond(t.Context(), &picture.Stack{Width: 1, Height: 1, Channels: 1, Pixels: []uint8{7}}, []string{ports.OutputLogits})
		}
		if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
