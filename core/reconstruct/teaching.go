package reconstruct

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

const (
	// cachedValues bounds the features that training keeps, to 2 GB. Others are computed each time.
	cachedValues = 1 << 29
	// featureBatch is how many pictures the backbone takes at once.
	featureBatch = 16
)

// teaching is the host of a job that trains.
type teaching struct {
	host
	lesson    Lesson
	extractor *bound.Program
	packer    *model.Packer
	stack     picture.Stack
	cache     map[int][]float32
	saved     model.InMemory
	// resumes is set once the generator has shown that it can hand over its state.
	resumes      atomic.Bool
	interruption func() error
	// goodSteps are those after which the weights were last known to be sound.
	goodSteps int
	diverged  bool
}

func (t *teaching) Examples(ctx context.Context, request ports.ExamplesRequest) (examples ports.Examples, err error) {
	if err := t.checkIndices(request.Indices); err != nil {
		return examples, err
	}
	if size := request.Size; size < 0 || size > picture.MaxSize || size > 0 && request.Channels != 1 && request.Channels != 3 {
		return examples, fmt.Errorf("asked for pictures of size %d with %d channels", size, request.Channels)
	}
	count, units := len(request.Indices), t.job.Layers[0].Units()
	seen := make([]picture.Picture, count)
	if request.Size > 0 {
		examples.Pictures = make([]picture.Picture, count)
	}
	if err := EachPicture(ctx, Some(t.lesson.Pictures, request.Indices), func(row int, p picture.Picture) {
		if seen[row] = p; request.Size > 0 {
			var one picture.Stack
			one.Reset(request.Size, request.Size, request.Channels)
			one.Add(p)
			examples.Pictures[row] = picture.Picture{Width: one.Width, Height: one.Height, Channels: one.Channels, Pixels: one.Pixels}
		}
	}); err != nil {
		return examples, err
	}
	array := ports.Array{Shape: []int{count, units}, Values: make([]float32, count*units)}
	var missing []int
	for row, index := range request.Indices {
		if copy(array.Row(row), t.cache[index]) == 0 {
			missing = append(missing, row)
		}
	}
	for rows := range slices.Chunk(missing, featureBatch) {
		extracted, err := t.extract(ctx, lists.Pick(seen, rows))
		if err != nil {
			return examples, err
		}
		for i, row := range rows {
			if copy(array.Row(row), extracted.Row(i)); (len(t.cache)+1)*units <= cachedValues {
				t.cache[request.Indices[row]] = slices.Clone(extracted.Row(i))
			}
		}
	}
	examples.Features, examples.StateWanted = []ports.Array{array}, t.wantsState()
	return examples, nil
}

func (t *teaching) extract(ctx context.Context, pictures []picture.Picture) (ports.Array, error) {
	t.packer.Pack(&t.stack, slices.Concat(pictures, slices.Repeat(pictures[:1], featureBatch-len(pictures))))
	if err := t.extractor.FeedPictures(ctx, &t.stack, nil); err != nil {
		return ports.Array{}, err
	}
	outputs, err := t.extractor.Run(ctx, nil)
	return outputs[t.job.Layers[0].Name], err
}

func (t *teaching) Save(_ context.Context, name string, weight ports.Array) error {
	t.saved[name] = weight
	return nil
}
