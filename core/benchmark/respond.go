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

// Chunk is how many pictures are held and shown at a time.
const Chunk = 32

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

// Respond shows pictures to an observer.
func Respond(ctx context.Context, observer ports.Observer, pictures []picture.Picture, withEdges bool) ([]Response, error) {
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
		if !slices.Equal(observed[name].Shape, shapes[i]) {
			return nil, fmt.Errorf("the model's %s have shape %v, not %v", name, observed[name].Shape, shapes[i])
		}
		if !observed[name].Finite() {
			return nil, ports.BadInput("the model's %s are not finite: its weights are damaged, or its training diverged", name)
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

// RespondToAll shows count pictures a chunk at a time. It asks for them, and hands over the
// responses, in order.
func RespondToAll(ctx context.Context, observer ports.Observer, count int, withEdges bool,
	show func(index int) (picture.Picture, error), note func(index int, response Response) error,
) (err error) {
	for start := 0; start < count; start += Chunk {
		pictures := make([]picture.Picture, min(Chunk, count-start))
		for i := range pictures {
			if pictures[i], err = show(start + i); err != nil {
				return err
			}
		}
		responses, err := Respond(ctx, observer, pictures, withEdges)
		if err != nil {
			return err
		}
		for i, response := range responses {
			if err := note(start+i, response); err != nil {
				return err
			}
		}
	}
	return nil
}
