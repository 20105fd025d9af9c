package experiment

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// gratings is a battery with the pictures to show in it.
type gratings struct {
	battery stimuli.Battery
	// set has the pictures that the filter rejects too, and kept has the indices of the others.
	set      stimuli.Set
	kept     []int
	polarity stimuli.Polarity
	masks    *results.Masks
	// inherited are the warnings that came with ready-made gratings.
	inherited []string
}

// openGratings takes ready-made gratings, and reads one of each condition to check its size.
func (l Lab) openGratings(ctx context.Context, folder string, classes []string, config EvaluationConfig, size int) (*gratings, error) {
	stored, err := l.Folders.Gratings(ctx, folder, classes)
	if err != nil {
		return nil, err
	}
	g := &gratings{inherited: stored.Warnings}
	if g.battery, err = config.storedBattery(folder, stored); err != nil {
		return nil, err
	}
	whole := stimuli.Set{Dataset: stored.Conditions[g.battery.Conditions[0].Name()], Size: size, Stored: stored.Conditions, Offset: stored.Offset}
	g.set = whole.Part(subset.FirstIndices(whole, config.PerCondition))
	g.kept = lists.Sequence(g.set.Len())
	for _, grating := range g.battery.Gratings() {
		if _, err := g.set.Draw(0, grating.Moved(stored.Offset)); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// findFigures decides on each picture's figure before any model sees one.
func (l Lab) findFigures(ctx context.Context, data Data, config EvaluationConfig, size int, seed uint64) (g *gratings, err error) {
	offered := subset.First(data.Test, config.PerCondition)
	g = &gratings{battery: config.battery(), set: stimuli.Set{Dataset: offered, Size: size, Seed: seed, Offset: config.Offset, Figures: offered}}
	source := results.OtsuMasks
	switch {
	case config.MaskFolder != "":
		source, err = results.FolderMasks, l.readMasks(ctx, g, config.MaskFolder)
	case config.Masks == results.OtsuMasks || config.Masks == autoMasks && data.Fashion:
		err = l.makeOtsuMasks(ctx, g, data)
	default:
		g.kept = lists.Sequence(offered.Len())
		return g, g.orient(offered, data.published())
	}
	if err == nil {
		g.masks = &results.Masks{Source: source, Classes: countKept(offered, subset.Of(g.set, g.kept))}
	}
	return g, err
}

// orient makes the figures light on dark, by the look of some pictures, unless they are known to be
// so. The published sets are, which a handful of their pictures might not show.
func (g *gratings) orient(surveyed ports.Dataset, knownLight bool) (err error) {
	if !knownLight {
		g.polarity, err = stimuli.PolarityOf(surveyed)
	}
	g.set.Figures = subset.Changed(g.set.Figures, g.polarity.LightOnDark)
	return err
}

func (l Lab) makeOtsuMasks(ctx context.Context, g *gratings, data Data) (err error) {
	if err := g.orient(subset.Changed(g.set, stimuli.OtsuMask), data.published()); err != nil {
		return err
	}
	if g.kept, err = l.passing(ctx, g.set.Figures, stimuli.GoodOtsuMask); err == nil && len(g.kept) == 0 {
		return ports.BadInput("the filter rejects Otsu's mask of every one of the %d pictures: use more pictures, the rule threshold, or a folder of masks", g.set.Len())
	}
	g.set.Figures = subset.Changed(g.set.Figures, stimuli.OtsuMask)
	return err
}

func (l Lab) readMasks(ctx context.Context, g *gratings, folder string) error {
	masks, indices, err := l.Folders.Masks(ctx, folder, g.set)
	if err != nil {
		return err
	}
	g.set = g.set.Part(indices)
	// Tools save a mask's figure as 1 as often as 255.
	g.set.Figures = subset.Changed(masks, func(mask picture.Picture) picture.Picture {
		mask = mask.Grey()
		return mask.Above(slices.Max(mask.Pixels) / 2)
	})
	if err := g.orient(g.set.Figures, false); err != nil {
		return err
	}
	filled, err := l.passing(ctx, g.set.Figures, func(mask picture.Picture) bool { return slices.Max(mask.Pixels) > 0 })
	if err == nil && len(filled) == 0 {
		return ports.BadInput("the %d masks in %q are all empty", len(indices), folder)
	}
	g.set = g.set.Part(filled)
	g.kept = lists.Sequence(g.set.Len())
	return err
}

// passing lists the figures that pass a test.
func (l Lab) passing(ctx context.Context, figures ports.Dataset, test func(picture.Picture) bool) ([]int, error) {
	passed := make([]bool, figures.Len())
	err := l.onAllCores(ctx, "Masks", figures.Len(), 1, func(index int) error {
		figure, err := figures.Picture(index)
		passed[index] = err == nil && test(figure)
		return err
	})
	return slices.DeleteFunc(lists.Sequence(figures.Len()), func(index int) bool { return !passed[index] }), err
}

func countKept(offered, kept ports.Dataset) []results.Kept {
	counts := make([]results.Kept, len(offered.Classes()))
	for index := range offered.Len() {
		label := offered.Label(index)
		counts[label].Class = offered.Classes()[label]
		counts[label].Total++
	}
	for index := range kept.Len() {
		counts[kept.Label(index)].Kept++
	}
	return slices.DeleteFunc(counts, func(class results.Kept) bool { return class.Total == 0 })
}
