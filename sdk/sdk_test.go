package sdk_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type options struct {
	Width int     `option:"width" min:"1" max:"64" help:"channels"`
	Rate  float64 `option:"rate" min:"0"`
	Bias  bool    `option:"bias"`
	Mode  string  `option:"mode"`
	Seed  int     `option:"seed"`
}

func (o options) Validate() error {
	if o.Width == 13 {
		return errors.New("unlucky")
	}
	return nil
}

var optionsOnly = sdk.Loss(sdk.Info{}, options{Width: 8, Rate: 0.5, Mode: "a"}, nil)

func TestOptionsComeTypedOrAsText(t *testing.T) {
	want := ports.Options{"width": 10, "rate": 1e-3, "bias": true, "mode": "a", "seed": 3_000_000_000}
	for _, given := range []ports.Options{
		want,
		{"width": 10.0, "rate": 1e-3, "bias": true, "seed": 3e9},
		{"width": " 010", "rate": "1e-3", "bias": "TRUE", "seed": "3000000000"},
	} {
		if got, err := optionsOnly.Resolve(given); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v gave %v, %v", given, got, err)
		}
	}
	if got, want := optionsOnly.Manifest().Options[0], (ports.Option{Name: "width", Type: "int", Default: 8, Help: "channels (from 1 to 64)"}); got != want {
		t.Errorf("declared %+v", got)
	}
}

func TestBadOptions(t *testing.T) {
	for want, given := range map[string]ports.Options{
		`unknown option "widht": did you mean "width"?`:      {"widht": 4},
		`option width must be a whole number, not "16.5"`:    {"width": 16.5},
		`option width must be a whole number, not "true"`:    {"width": true},
		`option width must be a whole number, not "[1 2]"`:   {"width": []any{1, 2}},
		`option width must be from 1 to 64, not "65"`:        {"width": 65},
		`option width has no value`:                          {"width": nil},
		`option seed must be smaller than 2^53, not "1e+30"`: {"seed": 1e30},
		`option rate must be at least 0, not "-1"`:           {"rate": -1},
		`option rate must be a number, not "NaN"`:            {"rate": math.NaN()},
		`option rate must be a number, not "0,5"`:            {"rate": "0,5"},
		`option bias must be true or false, not "maybe"`:     {"bias": "maybe"},
		`option mode must be text in quotes, not "1.1"`:      {"mode": 1.10},
		`unlucky`: {"width": 13},
	} {
		if _, err := optionsOnly.Resolve(given); !ports.IsBadInput(err) || err.Error() != want {
			t.Errorf("got %v, want bad input: %s", err, want)
		}
	}
}

func TestFaultyDeclarationNamesTheField(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "Untagged") {
			t.Errorf("panicked with %q", cause)
		}
	}()
	sdk.Loss(sdk.Info{}, struct{ Untagged int }{}, nil)
}

func build(t *testing.T, model func(*sdk.Net) *sdk.Node) (ports.Model, error) {
	backbone := sdk.Backbone(sdk.Info{}, struct{}{}, func(net *sdk.Net, _ struct{}) *sdk.Node { return model(net) })
	return backbone.Build(t.Context(), ports.BackboneRequest{Batch: 2, Classes: 3})
}

func TestMistakesBecomeErrors(t *testing.T) {
	for want, model := range map[string]func(*sdk.Net) *sdk.Node{
		"do not broadcast":           func(n *sdk.Net) *sdk.Node { return n.Full(1, 2).Add(n.Full(1, 3)) },
		`output "logits" is missing`: func(*sdk.Net) *sdk.Node { return nil },
		`layer "a" is given twice`:   func(n *sdk.Net) *sdk.Node { return n.Layer("a", n.Layer("a", n.Scalar(1))) },
		"an image has the axes":      func(n *sdk.Net) *sdk.Node { return n.PlaneNorm("a", n.Scalar(1), 1) },
		"index out of range":         func(n *sdk.Net) *sdk.Node { return n.Scalar(1).Inputs[0] },
	} {
		if _, err := build(t, model); err == nil || ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The shapes and bounds are those of torch.nn's layers with the same arguments.
func TestLayersHavePyTorchLayouts(t *testing.T) {
	model, err := build(t, func(n *sdk.Net) *sdk.Node {
		x := n.Conv("conv", n.Full(1, 2, 8, 8, 4), sdk.Conv{Out: 6, Kernel: 3, KernelColumns: 5, Stride: 2, Groups: 2})
		return n.Linear("linear", n.ConvTransposed("up", x, sdk.Conv{Out: 4, Kernel: 4, Stride: 2, Groups: 2}), 3)
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Outputs[ports.OutputLogits].Shape; !got.Equal(graph.Shape{2, 8, 8, 3}) {
		t.Errorf("the result has shape %v", got)
	}
	for name, want := range map[string]struct {
		shape graph.Shape
		fanIn float64
	}{
		"conv.weight": {graph.Shape{6, 2, 3, 5}, 30}, "conv.bias": {graph.Shape{6}, 30},
		"up.weight": {graph.Shape{6, 2, 4, 4}, 32}, "up.bias": {graph.Shape{4}, 32},
		"linear.weight": {graph.Shape{3, 4}, 4},
	} {
		if got := model.Variables()[name]; !got.Shape.Equal(want.shape) || got.Op.(graph.Variable).Init != graph.Uniform(1/math.Sqrt(want.fanIn)) {
			t.Errorf("%s is %v %+v", name, got.Shape, got.Op)
		}
	}
}

func TestLossIsTheMeanOverSamples(t *testing.T) {
	loss := sdk.Loss(sdk.Info{}, struct{}{}, func(batch *sdk.Batch, _ struct{}) *sdk.Node { return batch.Output("x") })
	program, err := loss.Build(t.Context(), ports.LossRequest{Outputs: map[string]graph.Shape{"x": {2, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	if got, _, err := autodiff.Evaluate(program, map[string][]float64{"x": {1, 4}}, nil); err != nil || got[ports.OutputLoss][0] != 2.5 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := loss.Build(t.Context(), ports.LossRequest{}); !ports.IsBadInput(err) {
		t.Errorf("a backbone without the output gave %v", err)
	}
}

func TestTeacherStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	teacher := sdk.Teacher(sdk.Info{}, struct{}{}, func(p picture.Picture, _ int, _ struct{}) (picture.Picture, error) {
		cancel()
		return p, nil
	})
	if _, err := teacher.Label(ctx, ports.TeacherRequest{Pictures: make([]picture.Picture, 100)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
