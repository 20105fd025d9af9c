package benchmark

import (
	"math"

	"github.com/percept-vision/percept/core/results"
)

// Top-1 percentages on AG-MNIST by interval and direction, from Table 6 of the ICPNet paper.
var (
	icpnetOnMNIST = map[int]map[string]float64{
		4:  {"hor": 81.27, "ul": 77.72, "ur": 70.94, "ver": 67.43},
		6:  {"hor": 98.15, "ul": 98.73, "ur": 98.81, "ver": 98.50},
		8:  {"hor": 42.46, "ul": 58.22, "ur": 49.48, "ver": 35.22},
		10: {"hor": 94.33, "ul": 97.55, "ur": 98.08, "ver": 95.90},
		12: {"hor": 38.28, "ul": 35.26, "ur": 37.73, "ver": 27.89},
		14: {"hor": 77.45, "ul": 93.15, "ur": 96.18, "ver": 86.09},
	}
	peopleOnMNIST = map[int]map[string]float64{
		4: {"hor": 98.33, "ul": 98.67, "ur": 98.67, "ver": 97.67},
		8: {"hor": 98.67, "ul": 96.00, "ur": 97.67, "ver": 94.67},
	}
)

// AddMNISTFigures sets the published figures beside a battery that was drawn from MNIST.
func AddMNISTFigures(battery *results.Gratings) {
	battery.Credits = &results.Credits{
		Paper: "Zhang, Yang, Zhang, You, Yan and Li, “A biological vision inspired framework for machine perception " +
			"of abutting grating illusory contours”, Table 6.",
		People: "Fan and Zeng, “Challenging deep learning models with image distortion based on the abutting grating illusion”, " +
			"Patterns 4(3), 2023, as quoted in Table 6 of the ICPNet paper.",
	}
	for i := range battery.Conditions {
		condition := &battery.Conditions[i]
		share := func(table map[int]map[string]float64) *float64 {
			percent, ok := table[condition.Interval][condition.Direction]
			if !ok {
				return nil
			}
			return new(math.Round(100*percent) / 1e4)
		}
		condition.Paper, condition.People = share(icpnetOnMNIST), share(peopleOnMNIST)
	}
}
