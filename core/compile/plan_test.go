package compile

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
)

// That plans compute the right numbers is for the adapters' conformance suite. These tests hold
// the decisions that make them fast.

func planOf(t *testing.T, p graph.Program) *Plan {
	t.Helper()
	plan, err := New(p, Target{Samples: BatchSize(p), Lower: func(*graph.Graph, *graph.Node, []*graph.Node) *graph.Node { return nil }})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func output(node *graph.Node) graph.Program {
	return graph.Program{Outputs: map[string]*graph.Node{"y": node}}
}

func kinds(plan *Plan) (all []StageKind) {
	for _, stage := range plan.Stages {
		all = append(all, stage.Kind)
	}
	return all
}

func steps(plan *Plan) (all []*Step) {
	for _, stage := range plan.Stages {
		all = append(all, slices.Concat(stage.Waves...)...)
	}
	return all
}

func TestSamplesAreSplitUnlessAnOperationCouplesThem(t *testing.T) {
	g := graph.New()
	x, weights := g.Input("x", 4, 6, 6, 8), g.Parameter("weights", graph.Init{}, 8, 8, 1, 1)
	y := x.Conv(weights.Scale(2), graph.Window{})
	large := g.Input("large", 4, 1<<22).Exp()
	wide := func(x *graph.Node) *graph.Node {
		return x.Reshape(4, -1).MatMul(g.Parameter("wide", graph.Init{}, 288, 4096)).ReLU()
	}
	for name, test := range map[string]struct {
		node *graph.Node
		want []StageKind
	}{
		"layer norm":           {y.Normalize(1e-5, 1, 2), []StageKind{Prepare, PerSample}},
		"heads along axis 0":   {y.Reshape(8, 18, 8).Softmax(2).Permute(0, 2, 1), []StageKind{Prepare, PerSample}},
		"less the batch mean":  {y.Sub(y.Mean(0)), []StageKind{Prepare, PerSample, Whole, PerSample}},
		"wide weights":         {wide(y), []StageKind{Prepare, PerSample, Whole, PerSample}},
		"with much to keep":    {large.Add(wide(y).Sum(1)), []StageKind{Prepare, PerSample}},
		"wide after a mean":    {wide(y.Sub(y.Mean(0))), []StageKind{Prepare, PerSample, Whole, PerSample, Whole, PerSample}},
		"the batch in reverse": {y.Slice(0, 3, 4, -1), []StageKind{Prepare, PerSample, Whole}},
	} {
		if plan := planOf(t, output(test.node)); plan.Samples != 4 || !slices.Equal(kinds(plan), test.want) {
			t.Errorf("%s: %d samples in stages %v, want 4 in %v", name, plan.Samples, kinds(plan), test.want)
		}
	}
}

func TestNormalisationReadsItsInputTwiceAndWritesOnce(t *testing.T) {
	g := graph.New()
	gain, bias := g.Parameter("gain", graph.Init{}, 1, 32, 32, 1), g.Parameter("bias", graph.Init{}, 1, 32, 32, 1)
	plan := planOf(t, output(g.Input("x", 2, 32, 32, 16).Normalize(1e-5, 1, 2).Mul(gain).Add(bias).GELU()))
	passes := 0
	for _, step := range steps(plan) {
		if step.Loop != nil && step.Loop.Shape.Size() == 32*32*16 {
			passes++
		}
	}
	if passes != 2 || plan.Sizes[Private] >= 32*32*16 {
		t.Errorf("%d passes, with %d elements of working memory", passes, plan.Sizes[Private])
	}
}

func TestTrainingMemoryDoesNotGrowWithTheBatch(t *testing.T) {
	var sizes [][FirstBinding]int
	for _, batch := range []int{2, 40} {
		g := graph.New()
		weights := g.Parameter("weights", graph.Init{}, 8, 8, 3, 3)
		grads, err := autodiff.Gradients(g.Input("x", batch, 20, 20, 8).Conv(weights, graph.Window{}).GELU().MeanAll(), []*graph.Node{weights})
		if err != nil {
			t.Fatal(err)
		}
		plan := planOf(t, graph.Program{Updates: map[string]*graph.Node{"weights": weights.Sub(grads[0])}})
		if len(plan.Copies) > 0 {
			t.Error("the update is not in place")
		}
		sizes = append(sizes, plan.Sizes)
	}
	if sizes[0] != sizes[1] {
		t.Errorf("the spaces grow from %v to %v", sizes[0], sizes[1])
	}
}

func TestAChainReusesTwoBuffers(t *testing.T) {
	g := graph.New()
	x, weights := g.Input("x", 2, 100, 64), g.Parameter("weights", graph.Init{}, 64, 64)
	for range 20 {
		x = x.MatMul(weights).GELU()
	}
	if size := planOf(t, output(x)).Sizes[Private]; size >= 3*100*64 {
		t.Errorf("%d elements for tensors of %d", size, 100*64)
	}
}

func TestSimplifyDropsWhatHasNoEffect(t *testing.T) {
	g := graph.New()
	parameter := func(name string, shape ...int) *graph.Node { return g.Parameter(name, graph.Init{}, shape...) }
	feedback := func(x *graph.Node) *graph.Node {
		x = x.ConvTransposed(parameter("up", 16, 16, 3, 3), graph.Window{Stride: [2]int{2, 2}, Padding: [2]int{1, 1}}, 16, 16)
		x = x.Add(parameter("up bias", 16)).Conv(parameter("align", 8, 16, 1, 1), graph.Window{})
		return x.Add(parameter("align bias", 8)).Normalize(1e-5, 1, 2)
	}
	simpler, err := Simplify(output(feedback(g.Input("x", 2, 8, 8, 16)).Add(feedback(g.Full(0, 1, 8, 8, 16)))))
	if err != nil {
		t.Fatal(err)
	}
	convolutions := slices.DeleteFunc(simpler.Nodes(), func(node *graph.Node) bool { _, ok := node.Op.(graph.Conv); return !ok })
	if variables := simpler.Variables(); len(convolutions) != 1 || len(variables) != 2 {
		t.Errorf("left %v and %v, want one convolution and no bias", convolutions, variables)
	}
}
