package autodiff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
)

// Gorgonia, used plainly, gets each of these wrong without a word. That the tests start at all
// shows that its check for a moving collector is recent enough.

func evaluate(t *testing.T, node *graph.Node, values map[string][]float64) []float64 {
	t.Helper()
	outputs, _, err := Evaluate(graph.Program{Outputs: map[string]*graph.Node{"y": node}}, values, values)
	if err != nil {
		t.Fatal(err)
	}
	return outputs["y"]
}

func gradientsOf(t *testing.T, loss *graph.Node, wrt ...*graph.Node) []*graph.Node {
	t.Helper()
	grads, err := Gradients(loss, wrt)
	if err != nil {
		t.Fatal(err)
	}
	return grads
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestTwoConstantsOfOneShapeStayApart(t *testing.T) {
	g := graph.New()
	// They differ only in the middle, which Gorgonia leaves out when it names a constant.
	a, b := make([]float64, 100), make([]float64, 100)
	a[50], b[50] = 2, 7
	x := g.Parameter("x", graph.Init{}, 1)
	loss := x.Mul(g.Constant(a, 100)).Sub(x.Mul(g.Constant(b, 100))).Sum(0)
	values := map[string][]float64{"x": {3}}
	expect(t, "the loss", evaluate(t, loss, values), -15)
	expect(t, "its gradient", evaluate(t, gradientsOf(t, loss, x)[0], values), -5)
}

func TestTwoDropoutMasksStayApart(t *testing.T) {
	g := graph.New()
	x := g.Parameter("x", graph.Init{}, 1, 64)
	sum := x.Dropout(0.5).Add(x.Dropout(0.5))
	values := map[string][]float64{"x": slices.Repeat([]float64{1}, 64), graph.NoiseInput: {1, 2}}
	kept := evaluate(t, sum, values)
	if !slices.Contains(kept, 2) {
		t.Errorf("no element is kept by just one mask: %v", kept)
	}
	expect(t, "the gradient", evaluate(t, gradientsOf(t, sum.Sum(1), x)[0], values), kept...)
}

func TestASecondLossGetsItsOwnGradients(t *testing.T) {
	x := graph.New().Parameter("x", graph.Init{}, 1)
	square, values := x.Mul(x), map[string][]float64{"x": {3}}
	first := gradientsOf(t, square, x)[0]
	expect(t, "the first gradient", evaluate(t, first, values), 6)
	expect(t, "the second", evaluate(t, gradientsOf(t, square.Mul(x), x)[0], values), 27)
	expect(t, "the gradient of the first", evaluate(t, gradientsOf(t, first, x)[0], values), 2)
}

func TestAnUnusedParameterGetsZeros(t *testing.T) {
	g := graph.New()
	used, unused, stopped := g.Parameter("used", graph.Init{}, 1), g.Parameter("unused", graph.Init{}, 2), g.Parameter("stopped", graph.Init{}, 1)
	values := map[string][]float64{"used": {3}, "stopped": {5}}
	grads := gradientsOf(t, used.Mul(stopped.Detach()), used, unused, stopped)
	expect(t, "used", evaluate(t, grads[0], values), 5)
	expect(t, "unused", evaluate(t, grads[1], values), 0, 0)
	expect(t, "stopped", evaluate(t, grads[2], values), 0)
	expect(t, "unused alone", evaluate(t, gradientsOf(t, used, unused)[0], values), 0, 0)
}

// fan reads x many times, so that Gorgonia adds as many terms. The sum's slope is 1 + 2 + ... + n.
func fan(n int) (x, sum *graph.Node) {
	x = graph.New().Parameter("x", graph.Init{}, 1)
	sum = x
	for i := 2; i <= n; i++ {
		sum = sum.Add(x.Scale(float64(i)))
	}
	return x, sum
}

// Under these salts, found by search, two nodes of this fan have one hash.
const (
	fanSize       = 300
	mergesSums    = 35457
	mergesOnTape  = 935
	slopeOfTheFan = fanSize * (fanSize + 1) / 2
)

func TestMergedSumsAreNoticed(t *testing.T) {
	x, sum := fan(fanSize)
	var grads []*graph.Node
	attempts := 0
	err := salted(func(salt int) (err error) {
		attempts++
		grads, err = gradients(sum, []*graph.Node{x}, mergesSums+salt)
		return err
	})
	if err != nil || attempts != 2 {
		t.Fatalf("%d attempts, with error %v; want a collision, then success", attempts, err)
	}
	expect(t, "the slope", evaluate(t, grads[0], nil), slopeOfTheFan)
}

func TestEqualHashesOnTheTapeAreNoticed(t *testing.T) {
	_, sum := fan(fanSize)
	nodes, computed := graph.Ancestry(sum), map[*graph.Node][]float64{}
	for _, node := range nodes {
		computed[node] = []float64{1}
	}
	if err := run(nodes, computed, mergesOnTape); !errors.Is(err, errCollision) {
		t.Errorf("got %v, want a collision", err)
	}
	expect(t, "the sum", evaluate(t, sum, map[string][]float64{"x": {1}}), slopeOfTheFan)
}

// The tag "cuda" turns on Gorgonia's own CUDA code, and Gorgonia's kernels are too slow for real work.
func TestGorgoniaStaysInThisPackage(t *testing.T) {
	tag, imported := regexp.MustCompile(`(?m)^//go:build.*\bcuda\b`), regexp.MustCompile(`"gorgonia\.org/(gorgonia|tensor)`)
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(filepath.Join("../..", path))
		if tag.Match(source) || imported.Match(source) && !strings.HasPrefix(path, "core/autodiff/") {
			t.Errorf("%s uses the tag cuda, or imports Gorgonia", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
