package train

import "math"

// The schedules.
const (
	Constant = "constant"
	StepDown = "step"
	Cosine   = "cosine"
	OneCycle = "one-cycle"
)

// Schedule varies the learning rate as PyTorch's MultiStepLR does from epoch to epoch, or as its
// CosineAnnealingLR and OneCycleLR do from step to step. It never cycles the momentum.
type Schedule struct {
	Name string `yaml:"name" validate:"oneof=constant step cosine one-cycle"`
	// Milestones are the numbers of finished epochs at which StepDown multiplies by Factor.
	Milestones []int   `yaml:"milestones,flow" validate:"dive,gte=1"`
	Factor     float64 `yaml:"factor" validate:"gt=0"`
	// FinalRate is where Cosine ends.
	FinalRate float64 `yaml:"final_rate" validate:"gte=0"`
	// Warmup is the share of the steps over which OneCycle rises.
	Warmup float64 `yaml:"warmup" validate:"gte=0,lt=1"`
}

// Rate gives the learning rate of a step, counted from 0.
func (s Schedule) Rate(base float64, step, stepsPerEpoch, epochs int) float64 {
	at, steps := float64(step), float64(stepsPerEpoch*epochs)
	switch s.Name {
	case StepDown:
		for _, milestone := range s.Milestones {
			if step/stepsPerEpoch >= milestone {
				base *= s.Factor
			}
		}
	case Cosine:
		return anneal(base, s.FinalRate, at/steps)
	case OneCycle:
		const startDivisor, endDivisor = 25, 1e4
		start, peak := base/startDivisor, s.Warmup*steps-1
		if at < peak {
			return anneal(start, base, at/peak)
		}
		return anneal(base, start/endDivisor, (at-peak)/(steps-1-peak))
	}
	return base
}

func anneal(from, to, done float64) float64 {
	return to + (from-to)/2*(1+math.Cos(math.Pi*done))
}
