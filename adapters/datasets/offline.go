package datasets

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// publishedSizes holds for MNIST and for Fashion-MNIST.
var publishedSizes = map[split]int{train: 60_000, test: 10_000}

// OpenOffline is Open without downloads. For a published set that is not here yet, it reports a
// stand-in: the built-in digits, repeated to that set's size, which serve only for timing.
func OpenOffline(ctx context.Context, request Request) (source Source, standIn bool, err error) {
	offline, stop := context.WithCancel(ctx)
	defer stop()
	request.Downloading = func(string) { standIn = true; stop() }
	if source, err = Open(offline, request); !standIn || !errors.Is(err, context.Canceled) {
		return source, false, err
	}
	known := published[slices.IndexFunc(published, func(n named) bool { return n.name == request.Name })]
	source, sets, err := openIDX(known, readSample, []split{train, test})
	if err != nil {
		return Source{}, false, err
	}
	source.Train, source.Test = repeated{sets[train], publishedSizes[train]}, repeated{sets[test], publishedSizes[test]}
	return source, true, ctx.Err()
}

type repeated struct {
	ports.Dataset
	length int
}

func (r repeated) Len() int              { return r.length }
func (r repeated) Label(index int) int   { return r.Dataset.Label(index % r.Dataset.Len()) }
func (r repeated) Name(index int) string { return strconv.Itoa(index) }
func (r repeated) Picture(index int) (picture.Picture, error) {
	return r.Dataset.Picture(index % r.Dataset.Len())
}
