package conformance

import (
	"context"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// compiled is a program on the device, with variables of its own as training would start them.
type compiled struct {
	*bound.Variables
	program *bound.Program
	// noise is nil unless the program has random numbers.
	noise []float32
}

func (s subject) compile(ctx context.Context, program graph.Program) (*compiled, error) {
	c := &compiled{Variables: bound.NewVariables(s.compute)}
	if keys := program.Inputs()[graph.NoiseInput]; keys != nil {
		c.noise = make([]float32, keys.Shape.Size())
		graph.NoiseKeys(c.noise, 1, 1)
	}
	err := c.Declare(program.Variables())
	if err == nil {
		err = c.Initialise(1)
	}
	if err == nil {
		c.program, err = c.Compile(ctx, program, bound.State{})
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// run's outputs last until the next.
func (c *compiled) run(ctx context.Context, inputs map[string][]float32) (map[string]ports.Array, error) {
	inputs[graph.NoiseInput] = c.noise
	return c.program.Run(ctx, inputs)
}

func (c *compiled) close() {
	c.program.Close()
	c.Close()
}

// stir moves the parameters that start at a fixed value, since a layer of zeros hides all before it.
func (c *compiled) stir() error {
	for _, name := range c.Names() {
		node := c.Declared(name)
		if variable := node.Op.(graph.Variable); variable.Trainable && variable.Init.Distribution == graph.Fixed {
			variable.Init.Distribution, variable.Init.Spread = graph.Flat, 0.05
			values := make([]float32, node.Shape.Size())
			variable.Draw(values, 1)
			if err := c.Set(name, values); err != nil {
				return err
			}
		}
	}
	return nil
}
