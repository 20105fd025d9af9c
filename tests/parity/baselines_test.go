package parity

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// baselines are the ICPNet paper's and CaffeNet, with their parameters for ten classes.
var baselines = map[string]int{
	"vgg16": 134_301_514, "resnet18": 11_181_642, "resnet101": 42_520_650, "vit_l_16": 303_311_882,
	"swin_b": 86_753_474, "convnext_base": 87_576_714, "mambaout_base": 81_770_822, "caffenet": 56_909_194,
}

func eachSmallBaseline(t *testing.T, check func(*testing.T, subject)) {
	for name := range baselines {
		t.Run(name, func(t *testing.T) { check(t, newSubject(t, name, load(t, filepath.Join("testdata", name)))) })
	}
}

func eachFullBaseline(t *testing.T, check func(*testing.T, subject)) {
	for name := range baselines {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(os.Getenv(wholeVariable), name)
			if _, err := os.Stat(path); err != nil {
				t.Skipf("needs python bench/baseline_fixture.py %s --whole DIR, and %s=DIR", name, wholeVariable)
			}
			f := load(t, path)
			f.whole = path
			check(t, newSubject(t, name, f))
		})
	}
}

func TestBaselinesReference(t *testing.T) {
	eachSmallBaseline(t, func(t *testing.T, s subject) {
		built, variables := s.build(t, false), widenArrays(s.parameters)
		named := graph.Program{Outputs: map[string]*graph.Node{inference + ports.OutputLogits: built.Outputs[ports.OutputLogits]}}
		for name, node := range built.Layers {
			named.Outputs[layer+name] = node
		}
		got, _ := s.evaluate(t, named, 0, variables)
		s.compare(t, got, referenceBound, inference, layer)
		got, updates := s.evaluate(t, s.gradients(t), 0, variables)
		s.compare(t, got, referenceBound, ports.OutputLogits, ports.OutputLoss, gradient)
		if len(s.names(statistics)) > 0 {
			s.compare(t, prefixed(statistics, updates), referenceBound, statistics)
		}
	})
}

func TestBaselinesCPUSmall(t *testing.T) { eachSmallBaseline(t, checkBaselineOnCPU) }

func TestBaselinesCPUFull(t *testing.T) { eachFullBaseline(t, checkBaselineOnCPU) }

func checkBaselineOnCPU(t *testing.T, s subject) {
	device := must(cpu.New(cpu.Options{}))(t)
	defer device.Close()
	s.checkBaseline(t, device)
}

func (s subject) checkBaseline(t *testing.T, device ports.Compute) {
	m := s.onDevice(t, device)
	defer m.Close()
	s.compare(t, prefixed(inference, s.run(t, must(m.Inference(t.Context(), s.Batch, ports.OutputLogits))(t))), adapterBound, inference)
	s.compare(t, s.run(t, must(m.Compile(t.Context(), s.gradients(t), bound.State{}))(t)), adapterBound, ports.OutputLogits, ports.OutputLoss, gradient)
	if len(s.names(statistics)) > 0 {
		s.compare(t, prefixed(statistics, widenArrays(must(m.Weights())(t).Tensors)), adapterBound, statistics)
	}
}

func prefixed(prefix string, tensors map[string][]float64) map[string][]float64 {
	renamed := map[string][]float64{}
	for name, values := range tensors {
		renamed[prefix+name] = values
	}
	return renamed
}
