package parity

import (
	"fmt"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

func adapterBound(s *summary) float64 { return max(1e-3*s.Scale, 5*s.Float32Error) }

func TestCPUSmall(t *testing.T) {
	for _, kernels := range []string{"avx512", "avx2", "portable"} {
		t.Run(kernels, func(t *testing.T) {
			device, err := cpu.New(cpu.Options{Kernels: kernels})
			if ports.IsBadInput(err) && kernels != "portable" {
				t.Skip(err)
			}
			defer must(device, err)(t).Close()
			newICPNet(t, "small").checkAdapter(t, device)
		})
	}
}

func TestCPUFull(t *testing.T) {
	if testing.Short() {
		t.Skip("trains ICPNet at full size")
	}
	device := must(cpu.New(cpu.Options{}))(t)
	defer device.Close()
	newICPNet(t, "full").checkAdapter(t, device)
}

func (s subject) checkAdapter(t *testing.T, device ports.Compute) {
	ctx := t.Context()
	m := s.onDevice(t, device)
	defer m.Close()
	check := func(program *bound.Program, prefixes ...string) {
		s.compare(t, s.run(t, program), adapterBound, prefixes...)
	}
	check(must(m.Inference(ctx, s.Batch, ports.OutputLogits, ports.OutputEdges))(t), ports.OutputLogits, ports.OutputEdges)
	check(must(m.Compile(ctx, s.gradients(t), bound.State{}))(t), ports.OutputLogits, ports.OutputLoss, gradient)

	stepper, got := train.NewStepper(m, s.losses, s.optimizer, 0), map[string][]float64{}
	defer stepper.Close()
	for step := range s.Steps {
		got[fmt.Sprint(stepLoss, step)] = []float64{must(stepper.Update(ctx, s.inputs(step), s.Rate))(t).Loss}
	}
	s.recordChange(got, widenArrays(must(m.Weights())(t).Tensors))
	s.compare(t, got, adapterBound, stepLoss, change)
}

// run gives the outputs for the first step's inputs, and closes the program.
func (s subject) run(t *testing.T, program *bound.Program) map[string][]float64 {
	defer program.Close()
	return widenArrays(must(program.Run(t.Context(), s.inputs(0)))(t))
}
