// Package subset takes parts of a data set that keep its classes in proportion.
package subset

import (
	"cmp"
	"slices"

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

// First returns count pictures: the first of each class, in proportion to the class's size.
// A count of 0, or of more than there are, gives all.
func First(data ports.Dataset, count int) ports.Dataset {
	if count == 0 || count >= data.Len() {
		return data
	}
	order := make([]int, data.Len())
	for i := range order {
		order[i] = i
	}
	taken, _ := Split(data, order, count)
	return taken
}

// Split takes count pictures, from each class its share of those that come first in order, which
// lists every index once. Both parts keep the data set's own order.
func Split(data ports.Dataset, order []int, count int) (taken, rest ports.Dataset) {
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
	return part{data, order[:count]}, part{data, order[count:]}
}
