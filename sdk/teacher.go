package sdk

import (
	"cmp"
	"context"

	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// TeacherPlugin is a plugin that turns pictures into edge labels.
type TeacherPlugin interface {
	Plugin
	ports.Teacher
}

// Teacher makes a plugin from a function that labels one picture. The label is grey and
// size × size: 255 is an edge, and 0 is certainly none. The function runs on every core at once.
func Teacher[O any](info Info, defaults O, label func(p picture.Picture, size int, options O) (picture.Picture, error)) TeacherPlugin {
	return teacher[O]{newBase(ports.KindTeacher, info, defaults), label}
}

type teacher[O any] struct {
	base[O]
	label func(picture.Picture, int, O) (picture.Picture, error)
}

func (t teacher[O]) Label(ctx context.Context, request ports.TeacherRequest) ([]picture.Picture, error) {
	options, err := t.options.decode(request.Options)
	if err != nil {
		return nil, err
	}
	return LabelEach(ctx, len(request.Pictures), func(i int) (picture.Picture, error) { return t.label(request.Pictures[i], request.Size, options) })
}

// LabelEach makes so many labels on every core at once, and stops at the first error or panic.
func LabelEach(ctx context.Context, count int, label func(index int) (picture.Picture, error)) ([]picture.Picture, error) {
	labels := make([]picture.Picture, count)
	err := parallel.Each(ctx, count, func(i int) (err error) {
		mistake := guard(func() { labels[i], err = label(i) })
		return cmp.Or(mistake, err)
	})
	if err != nil {
		return nil, err
	}
	return labels, nil
}
