package benchmark

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Clean scores the pictures as they are, and calls advance after each.
func Clean(ctx context.Context, observer ports.Observer, data ports.Dataset, advance func(pictures int)) (results.Score, error) {
	truths, err := truths(observer, data)
	if err != nil {
		return results.Score{}, err
	}
	correct := 0
	err = RespondToAll(ctx, observer, data.Len(), false, data.Picture, func(index int, response Response) error {
		if response.Class == truths[index] {
			correct++
		}
		advance(1)
		return nil
	})
	return results.NewScore(correct, data.Len()), err
}

// truths gives each picture's class as the observer numbers it. Classes are matched by name, so
// the data may have fewer than the observer, in any order.
func truths(observer ports.Observer, data ports.Dataset) ([]int, error) {
	if data.Len() == 0 {
		return nil, ports.BadInput("there are no pictures to score")
	}
	known := observer.Classes()
	numbers := make([]int, len(data.Classes()))
	for i, name := range data.Classes() {
		numbers[i] = slices.Index(known, name)
	}
	classes := make([]int, data.Len())
	for i := range classes {
		if classes[i] = numbers[data.Label(i)]; classes[i] < 0 {
			return nil, fmt.Errorf("the data has a class that the model lacks: %w", suggest.Unknown("class", data.Classes()[data.Label(i)], known))
		}
	}
	return classes, nil
}
