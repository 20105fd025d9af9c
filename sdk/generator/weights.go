// Package generator has what generator plugins share: variables on the device, stored weights, the
// loops that train and draw, and Adam.
package generator

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type (
	// Variables are parameters and buffers on the device, which any number of programs share.
	Variables = bound.Variables
	// Program is a compiled graph with its inputs and outputs.
	Program = bound.Program
	// State holds the variables that a program has beside the shared ones. Each starts at zero.
	State = bound.State
)

// NewVariables makes every variable that the programs read, as zeros.
func NewVariables(job *sdk.GeneratorJob, programs ...graph.Program) (*Variables, error) {
	variables := bound.NewVariables(job.Compute)
	for _, program := range programs {
		if err := variables.Declare(program.Variables()); err != nil {
			variables.Close()
			return nil, err
		}
	}
	return variables, nil
}

// Rename turns a tensor's name into another, or into "" to leave the tensor out. Nil keeps every name.
type Rename func(name string) string

func (r Rename) of(name string) string {
	if r == nil {
		return name
	}
	return r(name)
}

// Load sets every variable from the job's weights. If several are given one name, the last in order serves.
func Load(ctx context.Context, job *sdk.GeneratorJob, variables *Variables, rename Rename) error {
	if len(job.Weights.Shapes) == 0 {
		return ports.BadInput("it needs weights: give a checkpoint, or train some with `percept generator train`")
	}
	stored, shapes := map[string]string{}, map[string][]int{}
	for _, name := range slices.Sorted(maps.Keys(job.Weights.Shapes)) {
		if own := rename.of(strings.TrimPrefix(name, "module.")); own != "" {
			stored[own], shapes[own] = name, job.Weights.Shapes[name]
		}
	}
	if faults := variables.Mismatches(shapes); len(faults) > 0 {
		if owner := job.Weights.Generator; owner != "" && owner != job.Name {
			return ports.BadInput("the weights are those of the generator %s", owner)
		}
		return ports.BadInput("the weights do not fit its options and these features:\n  %s\nIf they were trained with other options, such as another size or width, set those.",
			strings.Join(faults, "\n  "))
	}
	for _, name := range variables.Names() {
		if err := fetch(ctx, job, false, stored[name], variables.Tensor(name)); err != nil {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, job *sdk.GeneratorJob, ofBackbone bool, name string, into ports.Tensor) error {
	if uploader, ok := job.Host.(ports.WeightUploader); ok {
		return uploader.UploadWeight(ctx, ofBackbone, name, into)
	}
	read := job.Host.Weight
	if ofBackbone {
		read = job.Host.BackboneWeight
	}
	weight, err := read(ctx, name)
	if err != nil {
		return err
	}
	return job.Compute.Upload(into, weight.Values)
}

// Save hands the variables to the host, as the result of training.
func Save(ctx context.Context, job *sdk.GeneratorJob, variables *Variables, rename Rename) error {
	for _, name := range variables.Names() {
		saved := rename.of(name)
		if saved == "" {
			continue
		}
		weight, err := variables.Get(name)
		if err == nil {
			err = job.Host.Save(ctx, saved, weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
