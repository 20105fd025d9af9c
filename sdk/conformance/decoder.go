package conformance

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/percept-vision/percept/ports"
)

var decoder = contract{
	trial: fitAll,
	remedy: "Return, for each variant, a bias and as many weights for each unit, all finite, though a voxel or a unit be constant. " +
		"Count voxels within the variant's area, and give weights for the activity as it was measured: LinearUnits.Centre moves the biases.",
}

const stimuli, samples, voxels, units = 40, 120, 12, 4

// simulation is a brain in which every voxel follows every unit, far from 0 as raw signals are.
// The last voxel and the last unit are constant.
type simulation struct {
	brain   []float64
	shown   []int
	targets ports.Array
}

func simulate() simulation {
	random := rand.New(rand.NewPCG(2, 2))
	s := simulation{targets: ports.Array{Shape: []int{stimuli, units}}}
	for range stimuli {
		s.targets.Values = append(s.targets.Values, float32(5+random.NormFloat64()), float32(random.NormFloat64()), float32(3*random.NormFloat64()), 1)
	}
	for sample := range samples {
		s.shown = append(s.shown, sample*7%stimuli)
		for voxel := range voxels - 1 {
			signal := s.targets.Row(s.shown[sample])[voxel%(units-1)]
			s.brain = append(s.brain, float64(100*voxel)+float64(signal)+random.NormFloat64()/2)
		}
		s.brain = append(s.brain, 50)
	}
	return s
}

func fitAll(ctx context.Context, s subject) (any, error) {
	plugin, err := s.plugins.Decoder(ctx, s.name)
	if err != nil {
		return nil, err
	}
	data := simulate()
	unread := data.brain
	fitter, err := plugin.Begin(ctx, ports.Training{Voxels: voxels, Stimuli: data.shown, Read: func(into []float64) error {
		unread = unread[copy(into, unread):]
		return nil
	}})
	if err != nil {
		return nil, err
	}
	defer fitter.Close()
	variants := []ports.Variant{{Area: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, Options: s.options}, {Area: []int{2, 4, 6, 9, 11}, Options: s.options}}
	var answer []ports.LinearUnits
	for _, some := range [][]ports.Variant{variants, variants[1:]} {
		fitted, err := fitter.Fit(ctx, data.targets, some)
		if err != nil {
			return nil, err
		}
		for i, variant := range some {
			if err := data.check(fitted[i], variant.Area); err != nil {
				return nil, err
			}
		}
		answer = append(answer, fitted...)
	}
	return answer, nil
}

// check reports units that predict their own training data far worse than a constant does.
func (s simulation) check(fitted ports.LinearUnits, area []int) error {
	for unit := range units {
		chosen, weights := fitted.Unit(unit)
		var misses, sum, squares float64
		for sample, stimulus := range s.shown {
			predicted, target := fitted.Biases[unit], float64(s.targets.Row(stimulus)[unit])
			for i, weight := range weights {
				if chosen != nil {
					i = int(chosen[i])
				}
				predicted += float64(weight) * s.brain[sample*voxels+area[i]]
			}
			misses, sum, squares = misses+(predicted-target)*(predicted-target)/samples, sum+target/samples, squares+target*target/samples
		}
		if variance := max(0, squares-sum*sum); misses > 2*variance+0.01 {
			return fmt.Errorf("in the area %v, the mean squared error of unit %d on its own training data is %.3g, and that of a constant is %.3g", area, unit, misses, variance)
		}
	}
	return nil
}
