package decoding

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// tileSamples are predicted side by side, in registers.
const tileSamples = 8

// Activity is the brain activity of one area, laid out for prediction.
type Activity struct {
	samples int
	// tiles is [tile][voxel][sample in the tile].
	tiles [][][tileSamples]float64
}

// Singly makes a sample of each row.
func Singly(rows []int) [][]int { return slices.Collect(slices.Chunk(rows, 1)) }

// ReadActivity reads an area's columns. Each sample is the mean of some rows.
func ReadActivity(ctx context.Context, brain ports.Brain, samples [][]int, area []int) (*Activity, error) {
	a := &Activity{samples: len(samples)}
	var values []float64
	for group := range slices.Chunk(samples, tileSamples) {
		tile := make([][tileSamples]float64, len(area))
		for i, sample := range group {
			for rows := range slices.Chunk(sample, 256) {
				values = slices.Grow(values[:0], len(rows)*len(area))[:len(rows)*len(area)]
				if err := brain.Read(ctx, rows, area, values); err != nil {
					return nil, err
				}
				for row := range slices.Chunk(values, len(area)) {
					for voxel, value := range row {
						tile[voxel][i] += value / float64(len(sample))
					}
				}
			}
		}
		a.tiles = append(a.tiles, tile)
	}
	return a, nil
}

// Predict returns [samples, units]. A sample's result does not depend on the others.
func (a *Activity) Predict(units ports.LinearUnits) ports.Array {
	count := units.Len()
	predicted := ports.Array{Shape: []int{a.samples, count}, Values: make([]float32, a.samples*count)}
	_ = parallel.Each(context.Background(), len(a.tiles), func(t int) error {
		for unit, bias := range units.Biases {
			voxels, weights := units.Unit(unit)
			sums := weigh(a.tiles[t], voxels, weights)
			for i, sum := range sums[:min(tileSamples, a.samples-t*tileSamples)] {
				predicted.Values[(t*tileSamples+i)*count+unit] = float32(bias + sum)
			}
		}
		return nil
	})
	return predicted
}

// weigh names its sums, since Go keeps no array in registers.
func weigh(tile [][tileSamples]float64, voxels []int32, weights []float32) [tileSamples]float64 {
	var a, b, c, d, e, f, g, h float64
	for i, weight := range weights {
		if voxels != nil {
			i = int(voxels[i])
		}
		w, x := float64(weight), &tile[i]
		a, b, c, d, e, f, g, h = a+w*x[0], b+w*x[1], c+w*x[2], d+w*x[3], e+w*x[4], f+w*x[5], g+w*x[6], h+w*x[7]
	}
	return [...]float64{a, b, c, d, e, f, g, h}
}
