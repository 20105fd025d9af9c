// Package benchmark scores an observer on pictures as they are, and on abutting gratings drawn
// from them. It knows the model through ports.Observer alone.
package benchmark

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Response is what an observer made of one picture.
type Response struct {
	// Class is an index into the observer's classes.
	Class  int
	Logits []float32
	// Edges is the edge map, where 255 is certainty. It is nil unless it was asked for.
	Edges *picture.Picture
}

// Answer is the class with the largest logit, or the first of equals.
func Answer(logits []float32) int { return slices.Index(logits, slices.Max(logits)) }

func respond(ctx context.Context, observer ports.Observer, pictures []picture.Picture, withEdges bool) ([]Response, error) {
	size := observer.Size()
	names, shapes := []string{ports.OutputLogits}, [][]int{{len(pictures), len(observer.Classes())}}
	if withEdges {
		names, shapes = append(names, ports.OutputEdges), append(shapes, []int{len(pictures), size, size, 1})
	}
	observed, err := observer.Observe(ctx, pictures, names...)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		if err := checkOutput(name, observed[name], shapes[i]); err != nil {
			return nil, err
		}
	}
	responses := make([]Response, len(pictures))
	for i := range responses {
		logits := observed[ports.OutputLogits].Row(i)
		responses[i] = Response{Class: Answer(logits), Logits: logits}
		if withEdges {
			edges := picture.New(size, size, 1)
			for at, probability := range observed[ports.OutputEdges].Row(i) {
				edges.Pixels[at] = uint8(255*min(max(probability, 0), 1) + 0.5)
			}
			responses[i].Edges = &edges
		}
	}
	return responses, nil
}

func checkOutput(name string, output ports.Array, shape []int) error {
	if !slices.Equal(output.Shape, shape) {
		return fmt.Errorf("the model's %s have shape %v, not %v", name, output.Shape, shape)
	}
	if !output.Finite() {
		return ports.BadInput("the model's %s are not finite: its weights are damaged, or its training diverged", name)
	}
	return nil
}

// Respond shows count pictures a chunk at a time. It asks for several at once, and hands over the
// responses in order.
func Respond(ctx context.Context, observer ports.Observer, count int, withEdges bool,
	show func(index int) (picture.Picture, error), note func(index int, response Response) error,
) error {
	return respondIn(ctx, InChunks, observer, count, withEdges, show, note)
}

func respondIn(ctx context.Context, inChunks chunker, observer ports.Observer, count int, withEdges bool,
	show func(index int) (picture.Picture, error), note func(index int, response Response) error,
) error {
	return inChunks(count, Chunk, show, func(start int, pictures []picture.Picture) error {
		responses, err := respond(ctx, observer, pictures, withEdges)
		for i := 0; i < len(responses) && err == nil; i++ {
			err = note(start+i, responses[i])
		}
		return err
	})
}
