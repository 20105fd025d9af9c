// Package features takes a model's layers for many pictures, in PyTorch's order of axes.
package features

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// A batch has at most so many pictures, and so many values in all its layers unless it is one picture.
const mostPictures, mostValues = 32, 32 << 20

// ChannelsFirst turns a layer of images, [N, H, W, C], into PyTorch's [N, C, H, W]. It leaves any other as it is.
func ChannelsFirst(layer *graph.Node) *graph.Node {
	if len(layer.Shape) != 4 {
		return layer
	}
	return layer.Permute(0, 3, 1, 2)
}

// Program is the graph of some layers or outputs, with channels first, and of no more than they need.
func Program(ctx context.Context, m *model.Model, batch int, layers []string) (graph.Program, error) {
	built, err := m.Graph(ctx, batch, false)
	if err != nil {
		return graph.Program{}, err
	}
	known := maps.Clone(built.Outputs)
	maps.Copy(known, built.Layers)
	wanted := graph.Program{Outputs: map[string]*graph.Node{}}
	for _, name := range layers {
		switch {
		case known[name] == nil:
			return wanted, fmt.Errorf("backbone %s: %w", m.Spec().Backbone, suggest.Unknown("layer", name, slices.Collect(maps.Keys(known))))
		case wanted.Outputs[name] != nil:
			return wanted, ports.BadInput("the layer %q is given twice", name)
		case known[name].Shape[0] != batch:
			return wanted, ports.BadInput("the layer %q has no row for each picture", name)
		}
		wanted.Outputs[name] = known[name]
	}
	wanted = graph.New().Import(wanted, nil)
	for name, node := range wanted.Outputs {
		wanted.Outputs[name] = ChannelsFirst(node)
	}
	return wanted, nil
}

// Shapes gives one picture's shape in each layer, such as [4096] or [C, H, W].
func Shapes(ctx context.Context, m *model.Model, layers []string) ([][]int, error) {
	program, err := Program(ctx, m, 2, layers)
	if err != nil {
		return nil, err
	}
	shapes := make([][]int, len(layers))
	for i, name := range layers {
		shapes[i] = program.Outputs[name].Shape[1:]
	}
	return shapes, nil
}

// Take receives one picture's values in one layer, which last until it returns. It is called from several goroutines at once.
type Take func(layer, picture int, values []float32) error

// Extract shows the pictures to a model, in memory that does not grow with their number.
func Extract(ctx context.Context, m *model.Model, layers []string, pictures Pictures, progress ports.Progress, take Take) error {
	count := len(pictures.Names)
	shapes, err := Shapes(ctx, m, layers)
	if err != nil || count == 0 {
		return err
	}
	batch := batchSize(count, shapes)
	wanted, err := Program(ctx, m, batch, layers)
	if err != nil {
		return err
	}
	program, err := m.Compile(ctx, wanted, model.State{})
	if err != nil {
		return err
	}
	defer program.Close()

	task := progress.Start("Extracting features", count)
	defer task.End()
	packer, stack := model.NewPacker(m.Input()), &picture.Stack{}
	read := func(index int) (picture.Picture, error) {
		p, err := pictures.Read(index)
		if err != nil {
			return p, err
		}
		return packer.Fit(p), nil
	}
	return benchmark.InChunks(count, batch, read, func(start int, chunk []picture.Picture) error {
		// Padding the last batch costs less than preparing the weights for a second program.
		packer.Pack(stack, slices.Concat(chunk, slices.Repeat(chunk[:1], batch-len(chunk))))
		if err := program.FeedPictures(ctx, stack, nil); err != nil {
			return err
		}
		outputs, err := program.Run(ctx, nil)
		if err != nil {
			return err
		}
		defer task.Advance(len(chunk))
		return handOver(outputs, layers, pictures.Names[start:][:len(chunk)], start, take)
	})
}

// batchSize cuts the pictures into as few batches as the limits allow, of nearly equal size.
func batchSize(count int, shapes [][]int) int {
	values := 1
	for _, shape := range shapes {
		values += graph.Shape(shape).Size()
	}
	most := min(max(mostValues/values, 1), mostPictures)
	batches := (count + most - 1) / most
	return (count + batches - 1) / batches
}

func handOver(outputs map[string]ports.Array, layers, names []string, start int, take Take) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for row, name := range names {
		for i, layer := range layers {
			group.Go(func() error {
				values := outputs[layer].Row(row)
				if !(ports.Array{Values: values}).Finite() {
					return ports.BadInput("the layer %q is not finite for %q: the weights are damaged, or their training diverged", layer, name)
				}
				return take(i, start+row, values)
			})
		}
	}
	return group.Wait()
}

// Collect extracts into memory: an array of [pictures, shape...] for each layer.
func Collect(ctx context.Context, m *model.Model, layers []string, pictures Pictures, progress ports.Progress) ([]ports.Array, error) {
	shapes, err := Shapes(ctx, m, layers)
	if err != nil {
		return nil, err
	}
	arrays := make([]ports.Array, len(layers))
	for i, shape := range shapes {
		whole := append(graph.Shape{len(pictures.Names)}, shape...)
		arrays[i] = ports.Array{Shape: whole, Values: make([]float32, whole.Size())}
	}
	return arrays, Extract(ctx, m, layers, pictures, progress, func(layer, picture int, values []float32) error {
		copy(arrays[layer].Row(picture), values)
		return nil
	})
}
