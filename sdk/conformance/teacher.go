package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

var teacher = contract{
	trial:  labelAll,
	remedy: "Return one grey label of size × size for each picture. Pictures come at their own size, grey or RGB, and the test's are named 0 to 3.",
	alone:  labelAlone,
}

var lessons = []picture.Picture{sample(0, 28, 28, 1), sample(1, 90, 60, 3), sample(2, 33, 47, 1), picture.New(32, 32, 3)}

const labelSize = 32

func (s subject) label(ctx context.Context, size int, numbers ...int) ([]picture.Picture, error) {
	plugin, err := s.plugins.Teacher(ctx, s.name)
	if err != nil {
		return nil, err
	}
	request := ports.TeacherRequest{Options: s.options, Size: size}
	for _, number := range numbers {
		request.Pictures, request.Names = append(request.Pictures, lessons[number]), append(request.Names, fmt.Sprint(number))
	}
	return plugin.Label(ctx, request)
}

func labelAll(ctx context.Context, s subject) (any, error) {
	small, err := s.label(ctx, labelSize, 0, 1, 2, 3)
	if err != nil {
		return nil, err
	}
	large, err := s.label(ctx, 56, 0, 1)
	return append(small, large...), err
}

func labelAlone(ctx context.Context, s subject) error {
	together, err := s.label(ctx, labelSize, 0, 1, 2, 3)
	if err != nil {
		return err
	}
	alone, err := s.label(ctx, labelSize, 2)
	if err == nil && !slices.Equal(alone[0].Pixels, together[2].Pixels) {
		return advise(errors.New("a picture's label depends on the others in its call"), "The host stores labels one by one: take nothing, such as a largest value, from the whole call.")
	}
	return err
}
