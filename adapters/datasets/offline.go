package datasets

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// openOffline is openBoth without downloads. For a published set that is not here yet, it reports a
// stand-in: the built-in digits, repeated to that set's size, which serve only for timing.
func openOffline(ctx context.Context, q query) (data experiment.Data, standIn bool, err error) {
	offline, stop := context.WithCancel(ctx)
	defer stop()
	q.Downloading = func(string) { standIn = true; stop() }
	if data, err = openBoth(offline, q); !standIn || !errors.Is(err, context.Canceled) {
		return data, false, err
	}
	known := published[slices.IndexFunc(published, func(n named) bool { return n.name == q.Name })]
	data, sets, err := openIDX(known, readSample, []split{train, test})
	if err != nil {
		return experiment.Data{}, false, err
	}
	data.Train, data.Test = repeated{sets[train], publishedSizes[train]}, repeated{sets[test], publishedSizes[test]}
	return data, true, ctx.Err()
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
