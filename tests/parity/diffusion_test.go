package parity

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/generators/diffusion"
	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/plugins/generators/diffusion/unet"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// bench/diffusion_fixture.py makes these fixtures.

type diffusionCase struct {
	*fixture
	diffusion.Design
	// These count each sampler's steps.
	Ancestral, DDIM int
	Target          process.Target
}

func loadDiffusion(t *testing.T, name string) diffusionCase {
	path := filepath.Join("testdata", "diffusion-"+name)
	var stored struct {
		Shape                              unet.Shape
		Target                             process.Target
		Version, Features, Ancestral, DDIM int
	}
	decode(t, path, &stored, &stored.Version)
	f := load(t, path)
	if folder := os.Getenv(wholeVariable); folder != "" {
		f.whole = filepath.Join(folder, "diffusion-"+name)
	}
	return diffusionCase{f, diffusion.Design{Shape: stored.Shape, Units: stored.Features, Batch: f.Batch}, stored.Ancestral, stored.DDIM, stored.Target}
}

type tensors = map[string][]float64

// machine readies a program on the perturbed weights and the given state. Each run gives the outputs
// and the state as it then is.
type machine func(program graph.Program, state tensors) (run func(inputs tensors) tensors)

func widened(values []float32) []float64 {
	return widen(map[string][]float32{"": values}, slices.Clone)[""]
}

func narrowed(named tensors) map[string][]float32 {
	narrow := map[string][]float32{}
	for name, values := range named {
		for _, value := range values {
			narrow[name] = append(narrow[name], float32(value))
		}
	}
	return narrow
}

func referenceMachine(t *testing.T) machine {
	return func(program graph.Program, state tensors) func(tensors) tensors {
		variables := tensors{}
		for name, node := range program.Variables() {
			variables[name] = widened(perturbed(name, node.Shape, 1))
		}
		maps.Copy(variables, state)
		return func(inputs tensors) tensors {
			outputs, updates, err := autodiff.Evaluate(program, inputs, variables)
			if err != nil {
				t.Fatal(err)
			}
			maps.Copy(variables, updates)
			maps.Copy(outputs, updates)
			return outputs
		}
	}
}

// deviceMachine holds one program at a time, since one at full size takes gigabytes.
func deviceMachine(t *testing.T, device ports.Compute) machine {
	variables, release := bound.NewVariables(device), func() {}
	t.Cleanup(func() { release(); variables.Close() })
	return func(program graph.Program, state tensors) func(tensors) tensors {
		release()
		known, given := variables.Names(), narrowed(state)
		must(0, variables.Declare(program.Variables()))(t)
		for name, node := range program.Variables() {
			if given[name] != nil {
				must(0, variables.Set(name, given[name]))(t)
			} else if !slices.Contains(known, name) {
				must(0, variables.Set(name, perturbed(name, node.Shape, 1)))(t)
			}
		}
		compiled := must(variables.Compile(t.Context(), program, nil))(t)
		release = compiled.Close
		return func(inputs tensors) tensors {
			outputs := widenArrays(must(compiled.Run(t.Context(), narrowed(inputs)))(t))
			for name := range state {
				outputs[name] = widened(must(variables.Get(name))(t).Values)
			}
			return outputs
		}
	}
}

func (c diffusionCase) noise(draw int) []float64 {
	return widened(uniform(fmt.Sprint("noise/", draw), c.Pixels().Size(), 0, math.Sqrt(3)))
}

func (c diffusionCase) features() []float64 {
	return widened(uniform("features", c.Design.Batch*c.Units, 1, 1))
}

func (c diffusionCase) network(ready machine) []float64 {
	g, batch := graph.New(), c.Design.Batch
	net := unet.New(g, c.Shape, 0)
	noise, spread := net.Predict(g.Input("x", c.Pixels()...), g.Input("waves", batch, c.Design.Width), net.Condition(g.Input("features", batch, c.Units)))
	run := ready(graph.Program{Outputs: map[string]*graph.Node{"y": noise.Concat(-1, spread)}}, nil)
	return run(tensors{"x": c.noise(0), "waves": slices.Repeat(c.Waves(1234), batch), "features": c.features()})["y"]
}

// sample runs a whole chain. Noise gives what is added before each step.
func (c diffusionCase) sample(ready machine, steps int, factors func(process.Moment) []float64, noise func(draw int) []float64) []float64 {
	inputs := ready(c.ConditionProgram(), nil)(tensors{diffusion.Features: c.features()})
	size, chain := c.Pixels().Size(), process.Chain(steps, c.Target)
	state := tensors{diffusion.Mean: make([]float64, size), diffusion.Deviation: slices.Repeat([]float64{1}, size)}
	run := ready(c.StepProgram(), state)
	for step := range steps {
		moment := chain[steps-1-step]
		inputs[diffusion.Gaussian] = noise(step)
		inputs[diffusion.Waves], inputs[diffusion.Factors] = slices.Repeat(c.Waves(moment.Time), c.Design.Batch), slices.Repeat(factors(moment), c.Design.Batch)
		state = run(inputs)
	}
	return state[diffusion.Mean]
}

// onlyFirst is DDIM's noise.
func onlyFirst(first []float64) func(draw int) []float64 {
	return func(draw int) []float64 {
		if draw > 0 {
			return make([]float64, len(first))
		}
		return first
	}
}

func (c diffusionCase) gradients(t *testing.T, ready machine) tensors {
	program := c.LossProgram(0)
	parameters := slices.Collect(maps.Values(program.Variables()))
	slices.SortFunc(parameters, func(a, b *graph.Node) int { return a.ID - b.ID })
	for i, node := range must(autodiff.Gradients(program.Outputs[ports.OutputLoss], parameters))(t) {
		program.Outputs[gradient+parameters[i].Op.(graph.Variable).Name] = node
	}
	inputs := tensors{
		diffusion.Gaussian: c.noise(0), diffusion.Features: c.features(),
		diffusion.Clean: choices("clean", c.Pixels().Size(), 5, func(level int) float64 { return float64(level)/2 - 1 }),
	}
	chain := process.Chain(process.Times, c.Target)
	for _, time := range []int{0, 1, 2500} {
		inputs[diffusion.Waves] = append(inputs[diffusion.Waves], c.Waves(time)...)
		inputs[diffusion.Factors] = append(inputs[diffusion.Factors], chain[time].Loss()...)
	}
	return ready(program, nil)(inputs)
}

// check compares those parts that the fixture has, less the ones to skip.
func (c diffusionCase) check(t *testing.T, ready machine, bound func(*summary) float64, skip ...string) {
	for name, compute := range map[string]func() []float64{
		"network":   func() []float64 { return c.network(ready) },
		"ancestral": func() []float64 { return c.sample(ready, c.Ancestral, process.Moment.Ancestral, c.noise) },
		"ddim":      func() []float64 { return c.sample(ready, c.DDIM, process.Moment.DDIM, onlyFirst(c.noise(0))) },
	} {
		if c.Tensors[name] != nil && !slices.Contains(skip, name) {
			c.compare(t, tensors{name: compute()}, bound, name)
		}
	}
	if c.Tensors[ports.OutputLoss] != nil {
		c.compare(t, c.gradients(t, ready), bound, ports.OutputLoss, gradient)
	}
}

func newCPU(t *testing.T) ports.Compute {
	device := must(cpu.New(cpu.Options{}))(t)
	t.Cleanup(device.Close)
	return device
}

func TestDiffusionReference(t *testing.T) {
	loadDiffusion(t, "colour").check(t, referenceMachine(t), referenceBound)
	loadDiffusion(t, "velocity").check(t, referenceMachine(t), referenceBound)
	// A whole run of 400 steps is too slow in the reference arithmetic.
	loadDiffusion(t, "grey").check(t, referenceMachine(t), referenceBound, "ancestral")
}

func TestDiffusionCPUSmall(t *testing.T) {
	for _, name := range []string{"colour", "grey", "velocity"} {
		loadDiffusion(t, name).check(t, deviceMachine(t, newCPU(t)), adapterBound)
	}
}

func TestDiffusionCPUFull(t *testing.T) {
	if os.Getenv(wholeVariable) == "" {
		t.Skip("needs 4 GB of memory, and " + wholeVariable)
	}
	loadDiffusion(t, "full").check(t, deviceMachine(t, newCPU(t)), adapterBound)
}

// The plugin's process, with its own loop and noise, gives the pictures of the steps that are compared above.
func TestDiffusionPlugin(t *testing.T) {
	c := loadDiffusion(t, "grey")
	device, plugins := rig.Start(t)
	weights := model.InMemory{}
	for name, node := range c.LossProgram(0).Variables() {
		weights[name] = ports.Array{Shape: node.Shape, Values: perturbed(name, node.Shape, 1)}
	}
	const steps = 6
	for sampler, factors := range map[string]func(process.Moment) []float64{"ancestral": process.Moment.Ancestral, "ddim": process.Moment.DDIM} {
		host := &seededHost{weights: weights, features: ports.Array{Shape: []int{c.Design.Batch, c.Units}, Values: narrowed(tensors{"": c.features()})[""]}}
		job := ports.GeneratorJob{
			Count: c.Design.Batch, Layers: []ports.FeatureLayer{{Name: "layer", Shape: []int{c.Units}}}, Weights: ports.GeneratorWeights{Shapes: weights.Shapes()},
			Options: ports.Options{
				"size": c.Shape.Size, "channels": c.Channels, "width": c.Shape.Width, "levels": c.Levels, "blocks": c.Blocks, "attention": c.Attention,
				"predicts": string(c.Target), "sampler": sampler, "sampling_steps": steps,
			},
		}
		must(0, must(plugins.Generator(t.Context(), "diffusion"))(t).Generate(t.Context(), job, host))(t)

		var streams []*rand.Rand
		for row := range c.Design.Batch {
			streams = append(streams, rand.New(rand.NewPCG(uint64(row), 1<<63)))
		}
		noise := func(int) []float64 {
			values := make([]float64, c.Pixels().Size())
			for i := range values {
				values[i] = streams[i*len(streams)/len(values)].NormFloat64()
			}
			return values
		}
		if sampler == "ddim" {
			noise = onlyFirst(noise(0))
		}
		for i, x := range c.sample(deviceMachine(t, device), steps, factors, noise) {
			if above := (x+1)*127.5 - float64(host.levels[i]); above < -1e-3 || above > 1 {
				t.Fatalf("%s: pixel %d is %d, and the steps give %v", sampler, i, host.levels[i], (x+1)*127.5)
			}
		}
	}
}

// seededHost gives each example its index as its seed.
type seededHost struct {
	ports.GeneratorHost
	weights  model.InMemory
	features ports.Array
	levels   []uint8
}

func (h *seededHost) Examples(_ context.Context, request ports.ExamplesRequest) (ports.Examples, error) {
	examples := ports.Examples{Features: []ports.Array{h.features}}
	for _, index := range request.Indices {
		examples.Seeds = append(examples.Seeds, uint64(index))
	}
	return examples, nil
}

func (h *seededHost) Weight(_ context.Context, name string) (ports.Array, error) {
	return h.weights.Tensor(name)
}

func (h *seededHost) Deliver(_ context.Context, pictures []picture.Picture) error {
	for _, p := range pictures {
		h.levels = append(h.levels, p.Pixels...)
	}
	return nil
}

func (*seededHost) Report(context.Context, ports.GeneratorReport) error { return nil }
