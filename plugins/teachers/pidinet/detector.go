package pidinet

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
)

// detector is the network on a device, for batches of one shape.
type detector struct {
	device     ports.Compute
	executable ports.Executable
	tensors    map[string]ports.Tensor
}

func newDetector(ctx context.Context, device ports.Compute, weights string, batch, height, width int) (*detector, error) {
	tensors, err := tensorfile.Read(weights)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, whereToGet)
	}
	n, program := network{graph.New(), tensors, map[string][]float32{}}, graph.Program{Outputs: map[string]*graph.Node{}}
	if err := graph.Try(func() {
		program.Outputs[ports.OutputEdges] = n.edges(n.Input(ports.InputImage, batch, height, width, 3))
	}); err != nil {
		return nil, ports.BadInput("%q is not a PiDiNet checkpoint that this teacher runs: %w. %s", weights, err, whereToGet)
	}
	executable, err := device.Compile(ctx, program)
	if err != nil {
		return nil, err
	}
	d := &detector{device, executable, map[string]ports.Tensor{}}
	for _, nodes := range []map[string]*graph.Node{program.Inputs(), program.Variables(), program.Outputs} {
		for name, node := range nodes {
			if d.tensors[name], err = device.Allocate(node.Shape); err == nil && n.folded[name] != nil {
				err = device.Upload(d.tensors[name], n.folded[name])
			}
			if err != nil {
				d.Close()
				return nil, err
			}
		}
	}
	return d, nil
}

// detect writes the probabilities for the levels that were last uploaded.
func (d *detector) detect(ctx context.Context, edges []float32) error {
	if err := d.executable.Run(ctx, ports.Bindings{Inputs: d.tensors, Variables: d.tensors, Outputs: d.tensors}); err != nil {
		return err
	}
	return d.device.Download(d.tensors[ports.OutputEdges], edges)
}

func (d *detector) Close() {
	d.executable.Close()
	for _, tensor := range d.tensors {
		d.device.Free(tensor)
	}
}
