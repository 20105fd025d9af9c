// Package features takes a model's layers for many pictures, in PyTorch's order of axes.
package features

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// A batch has at most so many pictures, and so many values in all its layers unless it is one picture.
const mostPictures, mostValues = 32, 32 << 20

// Shapes gives one picture's shape in each layer, such as [4096] or [C, H, W].
func Shapes(ctx context.Context, network ports.Network, layers []string) ([][]int, error) {
	for i, name := range layers {
		if slices.Index(layers, name) < i {
			return nil, ports.BadInput("the layer %q is given twice", name)
		}
	}
	return network.LayerShapes(ctx, layers)
}

// Take receives one picture's values in one layer, which last until it returns. It is called from several goroutines at once.
type Take func(layer, picture int, values []float32) error

// Extract shows the pictures to a model, in memory that does not grow with their number.
func Extract(ctx context.Context, network ports.Network, layers []string, pictures Pictures, progress ports.Progress, take Take) error {
	count := len(pictures.Names)
	shapes, err := Shapes(ctx, network, layers)
	if err != nil || count == 0 {
		return err
	}
	batch := batchSize(count, shapes)
	extractor, err := network.Extractor(ctx, layers, batch)
	if err != nil {
		return err
	}
	defer extractor.Close()

	task := progress.Start("Extracting features", count)
	defer task.End()
	read := func(index int) (picture.Picture, error) {
		p, err := pictures.Read(index)
		if err != nil {
			return p, err
		}
		return extractor.Fit(p), nil
	}
	return benchmark.InChunks(count, batch, read, func(start int, chunk []picture.Picture) error {
		outputs, err := extractor.Extract(ctx, chunk)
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
	return parallel.Each(context.Background(), len(names)*len(layers), func(job int) error {
		row, i := job/len(layers), job%len(layers)
		values := outputs[layers[i]].Row(row)
		if !(ports.Array{Values: values}).Finite() {
			return ports.BadInput("the layer %q is not finite for %q: the weights are damaged, or their training diverged", layers[i], names[row])
		}
		return take(i, start+row, values)
	})
}

// Collect extracts into memory: an array of [pictures, shape...] for each layer.
func Collect(ctx context.Context, network ports.Network, layers []string, pictures Pictures, progress ports.Progress) ([]ports.Array, error) {
	shapes, err := Shapes(ctx, network, layers)
	if err != nil {
		return nil, err
	}
	arrays := make([]ports.Array, len(layers))
	for i, shape := range shapes {
		whole := append(graph.Shape{len(pictures.Names)}, shape...)
		arrays[i] = ports.Array{Shape: whole, Values: make([]float32, whole.Size())}
	}
	return arrays, Extract(ctx, network, layers, pictures, progress, func(layer, picture int, values []float32) error {
		copy(arrays[layer].Row(picture), values)
		return nil
	})
}
