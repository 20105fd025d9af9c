package model

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Open makes a model of stored tensors, which may have PyTorch's variants of its names. Their shapes
// give the number of classes. If the spec names none, they are numbered from 0.
func Open(ctx context.Context, compute ports.Compute, plugins ports.Plugins, spec Spec, stored ports.Tensors) (*Model, error) {
	m, err := resolve(ctx, compute, plugins, spec)
	if err != nil {
		return nil, err
	}
	// With two classes and with three, the lengths that differ are those that count them.
	var variables [2]map[string]*graph.Node
	for i := range variables {
		built, err := m.backbone.Build(ctx, ports.BackboneRequest{Options: m.spec.Options, Batch: 2, Classes: 2 + i})
		if err != nil {
			return nil, err
		}
		variables[i] = built.Variables()
	}
	tensors := translate(stored, variables[0])
	count := countClasses(tensors.Shapes(), variables[0], variables[1])
	if len(spec.Classes) == 0 {
		m.spec.Classes = Numbered(cmp.Or(count, 2))
	} else if count != 0 && count != len(spec.Classes) {
		return nil, ports.BadInput("the weights have %d classes, but %d are named", count, len(spec.Classes))
	}
	if err = m.declare(ctx); err == nil {
		err = m.load(tensors)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Numbered names classes that have no names.
func Numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// maxClasses is the most that stored tensors may have.
const maxClasses = 1 << 20

// countClasses gives 0 if no tensor tells.
func countClasses(shapes map[string][]int, two, three map[string]*graph.Node) int {
	for _, name := range slices.Sorted(maps.Keys(two)) {
		if three[name] == nil || len(shapes[name]) != len(two[name].Shape) || len(shapes[name]) != len(three[name].Shape) {
			continue
		}
		for axis, length := range two[name].Shape {
			if step := three[name].Shape[axis] - length; step > 0 {
				if count := 2 + (shapes[name][axis]-length)/step; count > 0 && count <= maxClasses {
					return count
				}
			}
		}
	}
	return 0
}

// translated is stored tensors under a model's names.
type translated struct {
	stored ports.Tensors
	names  map[string]string
	shapes map[string][]int
}

func (t translated) Shapes() map[string][]int                { return t.shapes }
func (t translated) Tensor(name string) (ports.Array, error) { return t.stored.Tensor(t.names[name]) }
func (t translated) Read(name string, into []float32) error {
	return t.stored.Read(t.names[name], into)
}

// formerNames are those in torchvision's published files, which its own loader changes.
var formerNames = strings.NewReplacer(".mlp.linear_1.", ".mlp.0.", ".mlp.linear_2.", ".mlp.3.")

// translate takes off the prefix that wrappers put before every name, such as DataParallel's "module.",
// torch.compile's "_orig_mod." or Lightning's "model.". It leaves names that fit as they are.
func translate(stored ports.Tensors, variables map[string]*graph.Node) translated {
	shapes := stored.Shapes()
	names := slices.Sorted(maps.Keys(shapes))
	t, prefix := translated{stored, map[string]string{}, map[string][]int{}}, wrapperPrefix(names, variables)
	for _, name := range names {
		own := name[len(prefix):]
		if current := formerNames.Replace(own); variables[own] == nil && variables[current] != nil && shapes[prefix+current] == nil {
			own = current
		}
		t.names[own], t.shapes[own] = name, shapes[name]
	}
	return t
}

// wrapperPrefix is the shortest that sorted names share, and after which one is a variable's. It may be empty.
func wrapperPrefix(names []string, variables map[string]*graph.Node) string {
	const mostWrappers = 4
	prefix := ""
	for range mostWrappers + 1 {
		if len(names) == 0 || !strings.HasPrefix(names[len(names)-1], prefix) {
			break
		}
		if slices.ContainsFunc(names, func(name string) bool { return variables[name[len(prefix):]] != nil }) {
			return prefix
		}
		prefix = names[0][:len(prefix)+strings.Index(names[0][len(prefix):], ".")+1]
	}
	return ""
}
