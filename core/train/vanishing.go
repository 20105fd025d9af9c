package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// CheckedLabels is how many labels CheckLabels looks at.
const CheckedLabels = 32

// faint is the share of a straight line's loss below which a label teaches next to nothing.
const faint = 0.25

// CheckLabels tries the open session's edge losses on labels from all over the data. It knows no
// loss's formula: it compares each label with one straight line across a blank picture, both against
// an undecided prediction. If most labels give a faint loss that is bad input, and if over a tenth
// do it returns a remark.
func (s *Session) CheckLabels(ctx context.Context) (remarks []string, err error) {
	labels, err := s.sampleLabels(ctx)
	if err != nil {
		return nil, err
	}
	for _, loss := range s.Losses {
		if !slices.Contains(s.edgeLosses, loss.Name) {
			continue
		}
		weak, err := s.faintLabels(ctx, loss, labels)
		switch {
		case err != nil:
			return nil, err
		case 2*len(weak) > len(labels):
			return nil, ports.BadInput("the labels of teacher %s make loss %s vanish on %d of %d pictures tried: %s",
				s.Labels.name, loss.Name, len(weak), len(labels), diagnose(slices.Concat(weak...)))
		case 10*len(weak) > len(labels):
			remarks = append(remarks, fmt.Sprintf("The labels of teacher %s make loss %s vanish on %d of %d pictures tried, which therefore teach no edges.",
				s.Labels.name, loss.Name, len(weak), len(labels)))
		}
	}
	return remarks, nil
}

func (s *Session) sampleLabels(ctx context.Context) (labels [][]uint8, err error) {
	keys := make([]ports.LabelKey, min(CheckedLabels, s.Data.Len()))
	// These are the first that training will draw, so no label is made for the check alone.
	for i, draw := range shuffle(s.Seed, 0, s.Data.Len(), s.Flip)[:len(keys)] {
		p, err := s.Data.Picture(draw.index)
		if err != nil {
			return nil, err
		}
		if keys[i], err = s.Labels.order(ctx, p, s.Data.Name(draw.index)); err != nil {
			return nil, err
		}
	}
	if err := s.Labels.flush(ctx); err != nil {
		return nil, err
	}
	size := s.Labels.request.Size
	for i, key := range keys {
		labels = append(labels, make([]uint8, size*size))
		if err := s.Labels.unpack(key, labels[i]); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

func (s *Session) faintLabels(ctx context.Context, loss Loss, labels [][]uint8) (weak [][]uint8, err error) {
	probe, err := s.probe(ctx, loss)
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	size := s.Labels.request.Size
	line, target := make([]uint8, size*size), make([]float32, size*size)
	copy(line[size/2*size:], slices.Repeat([]uint8{255}, size))
	var least float32
	for i, label := range slices.Concat([][]uint8{line}, labels) {
		for at, level := range label {
			target[at] = float32(level) / 255
		}
		outputs, err := probe.Run(ctx, map[string][]float32{ports.TargetEdges: target})
		if err != nil {
			return nil, err
		}
		if value := outputs[ports.OutputLoss].Values[0]; i == 0 {
			least = faint * value
		} else if value == 0 || value > 0 && value < least {
			weak = append(weak, label)
		}
	}
	return weak, nil
}

// probe compiles a loss for one label. Every output of the backbone is a half, and the class is 0.
func (s *Session) probe(ctx context.Context, loss Loss) (*bound.Program, error) {
	backbone, err := s.Model.Graph(ctx, min(s.Batch, s.Data.Len()), true)
	if err != nil {
		return nil, err
	}
	g, fixed := graph.New(), map[string]*graph.Node{}
	for name, output := range backbone.Outputs {
		fixed[name] = g.Full(0.5, output.Shape.With(0, 1)...)
	}
	program, err := loss.build(ctx, fixed)
	if err != nil {
		return nil, err
	}
	for name, input := range program.Inputs() {
		if fixed[name] == nil && name != ports.TargetEdges {
			fixed[name] = g.Full(0, input.Shape...)
		}
	}
	if err := graph.Try(func() { program = g.Import(program, fixed) }); err != nil {
		return nil, err
	}
	return s.Model.Compile(ctx, program, bound.State{})
}

func diagnose(levels []uint8) string {
	zeros := 0
	for _, level := range levels {
		if level == 0 {
			zeros++
		}
	}
	share := 100 * float64(zeros) / float64(len(levels))
	if 2*zeros < len(levels) {
		return fmt.Sprintf("only %.2g%% of their pixels are exactly 0, and no others count as blank; raise the teacher's floor, or thin the labels", share)
	}
	return fmt.Sprintf("they have too few edges: %.2g%% of their pixels are above 0, and the brightest is %d of 255; "+
		"lower the teacher's floor or the loss's threshold (eta), or make labels that reach 255", 100-share, slices.Max(levels))
}
