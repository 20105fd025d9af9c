package ridge

import (
	"cmp"
	"math"
	"slices"
)

// leastVariance is that below which FastL2LiR counts a voxel's correlations as 0.
const leastVariance = 1e-8

// A float32's leading bits sort scores into bins that are 3% wide.
const binShift = 18

// chooser finds units' most correlated voxels. Each worker has its own.
type chooser struct {
	*fit
	scores, boundary []float32
	bins             [1 << (31 - binShift)]int32
}

func (f *fit) varies(voxel int) bool {
	return f.brain.variance[voxel] >= leastVariance || f.ZScore && f.brain.variance[voxel] > 0
}

// choose fills chosen with places in the area, in rising order.
func (c *chooser) choose(unit int, chosen []int32) {
	products := c.brain.products[unit*c.brain.Voxels:]
	c.scores = resized(c.scores, len(c.area))
	clear(c.bins[:])
	for i, voxel := range c.area {
		bits := math.Float32bits(products[voxel]) & c.scoreMasks[i]
		c.scores[i] = math.Float32frombits(bits)
		c.bins[bits>>binShift]++
	}
	// Scores this close to the last one chosen might be in another order in float64.
	last := c.lastScore()
	doubt := 4e-6*last + float32(1e-7*c.targets.length[unit]*math.Sqrt(float64(c.brain.Samples)))
	var doubtful []int32
	sure := chosen[:0]
	for i, score := range c.scores {
		switch {
		case score < last-doubt:
		case score > last+doubt:
			sure = append(sure, int32(i))
		default:
			doubtful = append(doubtful, int32(i))
		}
	}
	if len(sure)+len(doubtful) > len(chosen) {
		c.rank(unit, doubtful)
	}
	copy(chosen[len(sure):], doubtful)
	slices.Sort(chosen)
}

// lastScore is the lowest among the highest count.
func (c *chooser) lastScore() float32 {
	bin, wanted := len(c.bins)-1, c.count
	for ; int(c.bins[bin]) < wanted; bin-- {
		wanted -= int(c.bins[bin])
	}
	c.boundary = c.boundary[:0]
	for _, score := range c.scores {
		if int(math.Float32bits(score)>>binShift) == bin {
			c.boundary = append(c.boundary, score)
		}
	}
	slices.Sort(c.boundary)
	return c.boundary[len(c.boundary)-wanted]
}

// rank sorts places by their scores in float64, best first. As in FastL2LiR, a tie goes to the later voxel.
func (c *chooser) rank(unit int, places []int32) {
	b := c.brain
	if slices.Reverse(places); c.targets.length[unit] == 0 {
		return
	}
	scores := map[int32]float64{}
	for _, place := range places {
		if voxel, sum := c.area[place], 0.0; c.varies(voxel) {
			for sample, stimulus := range b.Stimuli {
				sum += b.Brain[sample*b.Voxels+voxel] * c.targets.at(stimulus, unit)
			}
			scores[place] = math.Abs(sum * b.scale[voxel])
		}
	}
	slices.SortStableFunc(places, func(a, b int32) int { return cmp.Compare(scores[b], scores[a]) })
}
