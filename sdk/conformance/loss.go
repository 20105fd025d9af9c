package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

var loss = contract{
	trial:  buildLosses,
	remedy: "Take every length from the shapes of batch.Classes() and batch.Edges(), and declare no variable. The test's backbone has the outputs logits and edges.",
	runs:   runLoss, gradients: descendLoss,
}

const edgeSize = 16

func (s subject) objective(ctx context.Context, batch, classes, size int) (graph.Program, error) {
	plugin, err := s.plugins.Loss(ctx, s.name)
	if err != nil {
		return graph.Program{}, err
	}
	outputs := map[string]graph.Shape{ports.OutputLogits: {batch, classes}, ports.OutputEdges: {batch, size, size, 1}}
	program, err := plugin.Build(ctx, ports.LossRequest{Options: s.options, Outputs: outputs})
	if err == nil && len(program.Variables()) > 0 {
		err = errors.New("it declares variables, which only a backbone may have")
	}
	if err != nil {
		return program, fmt.Errorf("for the outputs %v: %w", outputs, err)
	}
	return program, nil
}

func buildLosses(ctx context.Context, s subject) (any, error) {
	first, err := s.objective(ctx, batch, classes, edgeSize)
	if err == nil {
		_, err = s.objective(ctx, 1, 2*classes+1, 2*edgeSize)
	}
	return fingerprint(first.Outputs), err
}

// predictions are for fixed targets. A confidence of 1 is certainly right, and -1 certainly wrong.
// The last picture has no edge.
func predictions(confidence float32) map[string][]float32 {
	const area, largestLogit = edgeSize * edgeSize, 100
	inputs := map[string][]float32{ports.OutputLogits: make([]float32, batch*classes)}
	for row := range batch {
		inputs[ports.TargetClass] = append(inputs[ports.TargetClass], float32(row))
		for class := range classes {
			inputs[ports.OutputLogits][row*classes+class] = confidence * float32(class%3) / 10
		}
		inputs[ports.OutputLogits][row*classes+row] = largestLogit * float32(math.Pow(float64(confidence), 5))
	}
	for i := range batch * area {
		var edge float32
		if i%edgeSize == 5 && i < (batch-1)*area {
			edge = 1
		}
		inputs[ports.TargetEdges] = append(inputs[ports.TargetEdges], edge)
		inputs[ports.OutputEdges] = append(inputs[ports.OutputEdges], 0.5+confidence*(edge-0.5))
	}
	return inputs
}

const stableRemedy = "Use LogSoftmax in place of Exp and Log, keep probabilities away from 0 and 1, and never divide by a count that may be 0."

// atEachConfidence runs a program on predictions from certainly wrong to certainly right. Its outputs must be finite.
func (s subject) atEachConfidence(ctx context.Context, program graph.Program, what string, note func(confidence float32, outputs map[string]ports.Array)) error {
	c, err := s.compile(ctx, program)
	if err != nil {
		return err
	}
	defer c.close()
	for _, confidence := range []float32{-0.5, 0.5, -1, 1} {
		outputs, err := c.run(ctx, predictions(confidence))
		if err != nil {
			return err
		}
		if _, found := firstNotFinite(outputs); found {
			return advise(fmt.Errorf("%s is NaN or infinite, with logits of up to ±100, edge probabilities from exactly 0 to 1, and a picture that has no edge", what), stableRemedy)
		}
		note(confidence, outputs)
	}
	return nil
}

func runLoss(ctx context.Context, s subject) error {
	program, err := s.objective(ctx, batch, classes, edgeSize)
	if err != nil {
		return err
	}
	return s.atEachConfidence(ctx, program, "the loss", func(float32, map[string]ports.Array) {})
}

func descendLoss(ctx context.Context, s subject) error {
	shared, err := s.objective(ctx, batch, classes, edgeSize)
	if err != nil {
		return err
	}
	own := graph.New().Import(shared, nil)
	read := own.Inputs()
	hasTargets := read[ports.TargetClass] != nil || read[ports.TargetEdges] != nil
	maps.DeleteFunc(read, func(name string, _ *graph.Node) bool {
		return !slices.Contains([]string{ports.OutputLogits, ports.OutputEdges}, name)
	})
	program, err := gradientsOf(own.Outputs[ports.OutputLoss], read)
	if err != nil {
		return err
	}
	program.Outputs[ports.OutputLoss] = own.Outputs[ports.OutputLoss]
	values, teaches := map[float32]float32{}, false
	if err := s.atEachConfidence(ctx, program, "the gradient", func(confidence float32, outputs map[string]ports.Array) {
		values[confidence] = outputs[ports.OutputLoss].Values[0]
		teaches = teaches || !isZero(outputs[ports.OutputLogits]) || !isZero(outputs[ports.OutputEdges])
	}); err != nil {
		return err
	}
	if !teaches {
		return advise(errors.New("its gradient is always 0, so it teaches nothing"), "Comparisons and Detach pass no gradient. Compute the loss from the logits or the edges by other operations.")
	}
	if right, wrong := values[0.5], values[-0.5]; hasTargets && right > wrong {
		return advise(fmt.Errorf("it is %g for right answers, and %g for wrong ones", right, wrong), "Training lowers a loss: change its sign.")
	}
	return nil
}
