package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

// Teacher turns pictures into edge labels.
type Teacher interface {
	// Label returns one grey picture of Size × Size for each one given: 255 is an edge, and 0 is
	// certainly none.
	Label(ctx context.Context, request TeacherRequest) ([]picture.Picture, error)
}

// TeacherRequest asks for edge labels.
type TeacherRequest struct {
	Options Options
	// Pictures are at their own size. The teacher resizes them as it needs.
	Pictures []picture.Picture
	// Names has each picture's name, as Dataset gives it.
	Names []string
	Size  int
	// Job is the same in all the requests of one training run. Until it changes, a teacher may keep
	// what it has read from files.
	Job uint64
}
