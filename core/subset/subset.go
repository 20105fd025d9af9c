// Package subset makes views of a data set, such as parts that keep its classes in proportion.
package subset

import (
	"cmp"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

type part struct {
	ports.Dataset
	indices []int
}

func (p part) Len() int                                   { return len(p.indices) }
func (p part) Label(index int) int                        { return p.Dataset.Label(p.indices[index]) }
func (p part) Name(index int) string                      { return p.Dataset.Name(p.indices[index]) }
func (p part) Picture(index int) (picture.Picture, error) { return p.Dataset.Picture(p.indices[index]) }

// Of returns the pictures at some indices, in their order.
func Of(data ports.Dataset, indices []int) ports.Dataset { return part{data, indices} }

type changed struct {
	ports.Dataset
	change func(picture.Picture) picture.Picture
}

// Changed returns the same set with each picture changed as it is read.
func Changed(data ports.Dataset, change func(picture.Picture) picture.Picture) ports.Dataset {
	return changed{data, change}
}

func (c changed) Picture(index int) (picture.Picture, error) {
	original, err := c.Dataset.Picture(index)
	if err != nil {
		return original, err
	}
	return c.change(original), nil
}

// First returns count pictures: the first of each class, in proportion to the class's size.
// A count of 0, or of more than there are, gives all.
func First(data ports.Dataset, count int) ports.Dataset {
	if count <= 0 || count >= data.Len() {
		return data
	}
	return part{data, FirstIndices(data, count)}
}

// FirstIndices lists the pictures that First takes.
func FirstIndices(data ports.Dataset, count int) []int {
	order := lists.Sequence(data.Len())
	if count == 0 || count >= data.Len() {
		return order
	}
	taken, _ := divide(data, order, count)
	return taken
}

// Split takes count pictures, from each class its share of those that come first in order, which
// lists every index once. Both parts keep the data set's own order.
func Split(data ports.Dataset, order []int, count int) (taken, rest ports.Dataset) {
	first, others := divide(data, order, count)
	return part{data, first}, part{data, others}
}

func divide(data ports.Dataset, order []int, count int) (taken, rest []int) {
	sizes := make([]int, len(data.Classes()))
	depth := make([]float64, data.Len())
	for _, index := range order {
		depth[index] = float64(sizes[data.Label(index)]) + 0.5
		sizes[data.Label(index)]++
	}
	for index := range depth {
		depth[index] /= float64(sizes[data.Label(index)])
	}
	order = slices.Clone(order)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depth[a], depth[b]) })
	slices.Sort(order[:count])
	slices.Sort(order[count:])
	return order[:count], order[count:]
}
