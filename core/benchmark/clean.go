package benchmark

import (
	"context"
	"errors"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Clean scores the pictures as they are, and calls advance after each.
func Clean(ctx context.Context, observer ports.Observer, data ports.Dataset, advance func(pictures int)) (results.Score, error) {
	if err := checkData(observer, data); err != nil {
		return results.Score{}, err
	}
	correct := 0
	err := Respond(ctx, observer, data.Len(), false, data.Picture, func(index int, response Response) error {
		if response.Class == data.Label(index) {
			correct++
		}
		advance(1)
		return nil
	})
	return results.NewScore(correct, data.Len()), err
}

func checkData(observer ports.Observer, data ports.Dataset) error {
	if data.Len() == 0 {
		return ports.BadInput("there are no pictures to score")
	}
	if !slices.Equal(observer.Classes(), data.Classes()) {
		return errors.New("the data's classes are not numbered as the model's are")
	}
	return nil
}
