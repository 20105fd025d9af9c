package reconstruct

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Warning is a generator's or the host's doubt about one picture, or about all if Sample is -1.
type Warning struct {
	Sample int    `json:"sample"`
	Text   string `json:"text"`
}

// host is the part of ports.GeneratorHost that generating and training share.
type host struct {
	job      ports.GeneratorJob
	weights  ports.Tensors
	backbone *model.Model
	task     ports.Task
	// done and total are in the task's units.
	done, total int
	status      string
	warnings    []Warning
	warned      map[Warning]bool
}

// warn drops what a generator says again when it resumes.
func (h *host) warn(warnings ...Warning) {
	if h.warned == nil {
		h.warned = map[Warning]bool{}
	}
	for _, warning := range warnings {
		if !h.warned[warning] {
			h.warned[warning], h.warnings = true, append(h.warnings, warning)
		}
	}
}

func (h *host) layerNames() []string {
	names := make([]string, len(h.job.Layers))
	for i, layer := range h.job.Layers {
		names[i] = layer.Name
	}
	return names
}

func (h *host) checkIndices(indices []int) error {
	for _, index := range indices {
		if index < 0 || index >= h.job.Count {
			return fmt.Errorf("asked for example %d of %d", index, h.job.Count)
		}
	}
	return nil
}

func (h *host) Weight(_ context.Context, name string) (ports.Array, error) {
	if _, stored := h.job.Weights.Shapes[name]; !stored {
		return ports.Array{}, fmt.Errorf("asked for the weight %q, which is not stored", name)
	}
	weight, err := h.weights.Tensor(name)
	return weight, cmp.Or(err, checkFinite(name, weight.Values))
}

func checkFinite(name string, weight []float32) error {
	if !(ports.Array{Values: weight}).Finite() {
		return ports.BadInput("the weight %q holds NaN or infinity, so the pictures would mean nothing", name)
	}
	return nil
}

var errNoBackbone = ports.BadInput("it needs the network whose features these are: give that network's weights")

func (h *host) Backbone(ctx context.Context, batch int) (ports.Model, error) {
	if h.backbone == nil {
		return ports.Model{}, errNoBackbone
	}
	program, err := h.backbone.Features(ctx, batch, h.layerNames())
	if err != nil {
		return ports.Model{}, err
	}
	for name, layer := range program.Outputs {
		program.Outputs[name] = layer.Reshape(batch, -1)
	}
	return ports.Model{Program: program, Input: h.backbone.Input()}, nil
}

func (h *host) BackboneWeight(_ context.Context, name string) (ports.Array, error) {
	if h.backbone == nil {
		return ports.Array{}, errNoBackbone
	}
	return h.backbone.View(name)
}

func (h *host) Differentiate(_ context.Context, program graph.Program, names []string) (graph.Program, error) {
	if loss := program.Outputs[ports.OutputLoss]; loss == nil || loss.Shape.Size() != 1 {
		return graph.Program{}, fmt.Errorf("asked for gradients without an output %q of one number", ports.OutputLoss)
	}
	simple, err := compile.Simplify(program)
	if err != nil {
		return graph.Program{}, err
	}
	loss, declared, variables := simple.Outputs[ports.OutputLoss], program.Variables(), make([]*graph.Node, len(names))
	for i, name := range names {
		if declared[name] == nil {
			return graph.Program{}, fmt.Errorf("asked for the gradient of %q, which its program does not read", name)
		}
		variables[i] = loss.Graph().Apply(declared[name].Op, declared[name].Shape)
	}
	gradients, err := autodiff.Gradients(loss, variables)
	for i, gradient := range gradients {
		simple.Outputs[ports.OutputGradient(names[i])] = gradient
	}
	return simple, err
}

func (h *host) Deliver(context.Context, []picture.Picture) error {
	return errors.New("delivered pictures while it was training")
}

func (h *host) Save(context.Context, string, ports.Array) error {
	return errors.New("saved weights while it was generating")
}

func (h *host) Report(_ context.Context, report ports.GeneratorReport) error {
	if report.Warning != "" {
		h.warn(Warning{min(max(report.Example, -1), h.job.Count-1), report.Warning})
	}
	if report.Status != "" {
		h.status = report.Status
		h.task.Status(report.Status)
	}
	if done := min(int(report.Done*float64(h.total)), h.total); done > h.done {
		h.task.Advance(done - h.done)
		h.done = done
	}
	return nil
}
