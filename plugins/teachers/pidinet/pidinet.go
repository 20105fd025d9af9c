// Package pidinet is the edge teacher PiDiNet (Su et al. 2021, arXiv:2108.07009), which computes on
// the host's device with the authors' weights.
package pidinet

import (
	"context"
	"errors"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/teachers/thinning"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the teacher "pidinet".
var Plugin = sdk.BatchTeacher(
	sdk.Info{Name: "pidinet", Version: "1.0.0", Summary: "PiDiNet, a trained edge detector; needs its authors' weights, which are for research only"},
	options{Options: thinning.Defaults()},
	open,
)

type options struct {
	Weights sdk.Path `option:"weights" help:"the authors' table5_pidinet.pth, or table5_pidinet-tiny.pth"`
	CARV4   bool     `option:"carv4" help:"take other weights, on your word that they were trained with the authors' --config carv4"`
	thinning.Options
}

func (o options) Validate() error {
	if o.Weights == "" {
		return errors.New("option weights must name a file. " + whereToGet)
	}
	return nil
}

const (
	// leastSize leaves one pixel after three poolings.
	leastSize = 8
	gpuBatch  = 8
)

type labeller struct {
	*detector
	thinning    thinning.Options
	size, batch int
}

func open(ctx context.Context, job sdk.Job, o options) (sdk.Labeller, error) {
	if job.Size < leastSize {
		return nil, ports.BadInput("the backbone's input must have a size of at least %d, not %d", leastSize, job.Size)
	}
	// Every run takes a whole batch, so that no label depends on its company. Each thread takes one
	// picture, but a batch of one would be summed in another order.
	batch := gpuBatch
	if device := job.Compute.Device(); device.Name == ports.DeviceCPU {
		batch = max(2, device.Threads)
	}
	d, err := newDetector(ctx, job.Compute, string(o.Weights), batch, job.Size, job.Size)
	if err != nil {
		return nil, err
	}
	if !o.CARV4 {
		if err := checkPublished(string(o.Weights)); err != nil {
			d.Close()
			return nil, err
		}
	}
	return labeller{d, o.Options, job.Size, batch}, nil
}

func (l labeller) Label(ctx context.Context, pictures []picture.Picture, _ []string) ([]picture.Picture, error) {
	area := l.size * l.size
	resized, err := sdk.LabelEach(ctx, len(pictures), func(i int) (picture.Picture, error) { return pictures[i].Resize(l.size, l.size), nil })
	if err != nil {
		return nil, err
	}
	levels, edges := make([]uint8, l.batch*area*3), make([]float32, (len(pictures)+l.batch)*area)
	done := 0
	for batch := range slices.Chunk(resized, l.batch) {
		for i, p := range batch {
			writeRGB(levels[i*area*3:], p)
		}
		if err := l.device.UploadBytes(l.tensors[ports.InputImage], levels); err != nil {
			return nil, err
		}
		if err := l.detect(ctx, edges[done*area:][:l.batch*area]); err != nil {
			return nil, err
		}
		done += len(batch)
	}
	return sdk.LabelEach(ctx, len(pictures), func(i int) (picture.Picture, error) {
		strength := picture.New(l.size, l.size, 1)
		for at, probability := range edges[i*area:][:area] {
			strength.Pixels[at] = uint8(255*probability + 0.5)
		}
		return l.thinning.Apply(strength), nil
	})
}

func writeRGB(levels []uint8, p picture.Picture) {
	if p.Channels == 3 {
		copy(levels, p.Pixels)
		return
	}
	for i, level := range p.Pixels {
		levels[3*i], levels[3*i+1], levels[3*i+2] = level, level, level
	}
}
