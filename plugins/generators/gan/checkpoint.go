package gan

import (
	"context"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// Prior is the network of a job's weights, for another generator to search through.
func Prior(job *sdk.GeneratorJob) (Network, error) {
	if err := checkOwner(job); err != nil {
		return Network{}, err
	}
	o, err := sdk.ReadOptions(defaults, job.Weights.Options)
	if err != nil {
		return Network{}, err
	}
	units := 4096
	for stored, shape := range job.Weights.Shapes {
		if len(shape) == 2 && min(shape[0]/64, shape[1]) > 0 && (strings.HasSuffix(stored, "defc7.weight") || strings.HasSuffix(stored, "defc.0.weight")) {
			o.Width, units = shape[0]/64, shape[1]
		}
	}
	return open(job, o, units)
}

func checkOwner(job *sdk.GeneratorJob) error {
	if owner := job.Weights.Generator; owner != "" && owner != name {
		return ports.BadInput("the weights are those of the generator %s, not of %s", owner, name)
	}
	return nil
}

func open(job *sdk.GeneratorJob, o options, units int) (Network, error) {
	n := Network{Size: o.Size, Channels: o.Channels, Width: o.Width, Units: units, Published: job.Weights.Generator == ""}
	if n.Published && n.Channels != 3 {
		return n, ports.BadInput("a foreign checkpoint draws in colour, so option channels must be 3")
	}
	// Sizes that differ by a crop have the same tensors, so no shape would show the mistake.
	if trained, ok := job.Weights.Options["size"]; ok && fmt.Sprint(trained) != fmt.Sprint(o.Size) {
		return n, ports.BadInput("the weights draw pictures of size %v, not %d", trained, o.Size)
	}
	return n, checkOwner(job)
}

// Load puts the job's weights on the device. A checkpoint may have each tensor under its layer's
// name, under its place in a torch.nn.Sequential, or under both.
func (n Network) Load(ctx context.Context, job *sdk.GeneratorJob) (*generator.Variables, error) {
	var aliases []string
	for i, name := range denseLayers {
		aliases = append(aliases, fmt.Sprintf("defc.%d.", 2*i), name+".")
	}
	for i, l := range n.layers() {
		aliases = append(aliases, fmt.Sprintf("deconv.%d.", 2*i), l.name+".")
	}
	variables, err := generator.NewVariables(job, n.stored())
	if err != nil {
		return nil, err
	}
	if err := generator.Load(ctx, job, variables, strings.NewReplacer(aliases...).Replace); err != nil {
		variables.Close()
		return nil, err
	}
	return variables, nil
}
