package reconstruct

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// drawing is the host of a job that generates.
type drawing struct {
	host
	layers []Layer
	take   func(sample int, p picture.Picture) error
	rows   [][]int
	seeds  []uint64
	book   sketchbook
	// delivered counts the generator's pictures and those that it skipped, and taken those that were handed on.
	delivered, taken int
}

// run replays what earlier tries have made, and has the generator make the rest.
func (d *drawing) run(ctx context.Context, generator ports.Generator, name string) error {
	isWhole, err := d.book.replay(func(stored page) error {
		d.warn(stored.Warnings...)
		for _, p := range stored.Pictures {
			if err := cmp.Or(ctx.Err(), d.handOn(p)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if isWhole {
		return d.Report(ctx, ports.GeneratorReport{Done: 1})
	}
	d.job.Finished = d.taken
	if err = generator.Generate(ctx, d.job, d); err == nil && d.delivered != d.job.Count {
		return fmt.Errorf("generator %s made %d of %d pictures", name, d.delivered, d.job.Count)
	}
	return cmp.Or(err, d.book.save(d.warnings, err == nil))
}

func (d *drawing) handOn(p picture.Picture) error {
	d.taken++
	return d.take(d.taken-1, p)
}

func (d *drawing) Report(ctx context.Context, report ports.GeneratorReport) error {
	if report.Skipped != 0 {
		if d.delivered > 0 || report.Skipped < 0 || report.Skipped > d.job.Finished {
			return fmt.Errorf("skipped %d examples after %d pictures, where %d were finished", report.Skipped, d.delivered, d.job.Finished)
		}
		d.delivered = report.Skipped
	}
	return d.host.Report(ctx, report)
}

func (d *drawing) Examples(ctx context.Context, request ports.ExamplesRequest) (examples ports.Examples, err error) {
	if err := d.checkIndices(request.Indices); err != nil {
		return examples, err
	}
	examples.Seeds = lists.Pick(d.seeds, request.Indices)
	for i, layer := range d.layers {
		array, err := readRows(ctx, layer.Features, lists.Pick(d.rows[i], request.Indices))
		if err != nil {
			return examples, err
		}
		examples.Features = append(examples.Features, array)
	}
	return examples, nil
}

// ReadWeight implements ports.WeightReader.
func (d *drawing) ReadWeight(name string, into []float32) error {
	return cmp.Or(d.weights.Read(name, into), checkFinite(name, into))
}

// review reads every sample, so that a faulty one stops the work before it begins, and gives their checksum.
func (d *drawing) review(ctx context.Context, labels []string) (string, error) {
	sum := sha256.New()
	for sample, label := range labels {
		examples, err := d.Examples(ctx, ports.ExamplesRequest{Indices: []int{sample}})
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return "", err
		}
		if !slices.ContainsFunc(examples.Features, alive) {
			return "", ports.BadInput("every feature of sample %q is 0, so it holds no picture", label)
		}
		_, _ = fmt.Fprintf(sum, "%q", label)
		for _, features := range examples.Features {
			_, _ = sum.Write(features.Bytes())
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func alive(features ports.Array) bool {
	return slices.ContainsFunc(features.Values, func(value float32) bool { return value != 0 })
}

func (d *drawing) Deliver(_ context.Context, pictures []picture.Picture) error {
	if d.delivered+len(pictures) > d.job.Count {
		return fmt.Errorf("made more pictures than the %d that were asked for", d.job.Count)
	}
	for _, p := range pictures {
		// A generator need not skip what is finished.
		if d.delivered++; d.delivered <= d.taken {
			continue
		}
		if slices.Equal(p.Pixels[p.Channels:], p.Pixels[:len(p.Pixels)-p.Channels]) {
			d.warn(Warning{d.taken, "the picture is of one colour, and shows nothing"})
		}
		d.book.add(p)
		if err := d.handOn(p); err != nil {
			return err
		}
	}
	if !d.book.isDue() {
		return nil
	}
	return d.book.save(d.warnings, false)
}
