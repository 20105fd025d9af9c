package graph

import (
	"errors"
	"slices"
)

// Input is a tensor that the caller supplies for each run.
type Input struct {
	Name string
	// Batched means that axis 0 counts the samples of a batch.
	Batched bool
}

// Variable is a tensor that lasts from run to run: a parameter, a buffer or an optimiser's state.
type Variable struct {
	Name      string
	Trainable bool
	Init      Init
}

// Constant holds every element, or one value for all of them.
type Constant struct{ Values []float64 }

// Input declares a batch that the caller supplies.
func (g *Graph) Input(name string, shape ...int) *Node {
	return g.Apply(Input{Name: name, Batched: true}, shape)
}

// Setting declares a number that the caller supplies, such as a learning rate.
func (g *Graph) Setting(name string) *Node { return g.Apply(Input{Name: name}, Shape{1}) }

// Parameter declares a variable that training changes. Declaring it again shares it.
func (g *Graph) Parameter(name string, init Init, shape ...int) *Node {
	return g.Apply(Variable{Name: name, Trainable: true, Init: init}, shape)
}

// Buffer declares a variable that only a program's updates change.
func (g *Graph) Buffer(name string, init Init, shape ...int) *Node {
	return g.Apply(Variable{Name: name, Init: init}, shape)
}

// Constant returns a tensor with the given elements.
func (g *Graph) Constant(values []float64, shape ...int) *Node {
	return g.Apply(Constant{slices.Clone(values)}, shape)
}

// Full returns a tensor whose elements all have one value.
func (g *Graph) Full(value float64, shape ...int) *Node {
	return g.Constant([]float64{value}, shape...)
}

// Scalar returns one number, which broadcasts to any shape.
func (g *Graph) Scalar(value float64) *Node { return g.Full(value, 1) }

// Uniformly returns the value of a constant made by Full.
func (n *Node) Uniformly() (value float64, ok bool) {
	if op, ok := n.Op.(Constant); ok && len(op.Values) == 1 {
		return op.Values[0], true
	}
	return 0, false
}

// Check implements Op.
func (op Input) Check(in []Shape, _ Shape) error { return checkNamed(op.Name, in) }

// Check implements Op.
func (op Variable) Check(in []Shape, _ Shape) error {
	return errors.Join(checkNamed(op.Name, in), op.Init.check())
}

// Check implements Op.
func (op Constant) Check(in []Shape, out Shape) error {
	if len(op.Values) != 1 && len(op.Values) != out.Size() {
		return errors.New("needs one value, or one for each element")
	}
	return checkArity(in, 0)
}

// Split implements Op.
func (Input) Split([]Shape, Shape, int) *Split { return nil }

// Split implements Op.
func (Variable) Split([]Shape, Shape, int) *Split { return nil }

// Split implements Op.
func (Constant) Split([]Shape, Shape, int) *Split { return nil }

func checkNamed(name string, in []Shape) error {
	if name == "" {
		return errors.New("needs a name")
	}
	return checkArity(in, 0)
}
