package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// subject is one person's data, with each sample matched to what was shown.
type subject struct {
	name  string
	brain joined
	// trials has one for each sample of the brain. The first so many are for training.
	trials   []trial
	training int
	// stimuli are told apart by their features, and each has a place in every layer.
	stimuli   [][]featureRow
	byContent map[string]int
	// labelKey is that of the first file, and is empty if it has no labels.
	labelKey string
	folds    []*fold
	probes   []probe
	sheets   []sheet
}

// noFeatures is the stimulus of a trial that cannot be scored.
const noFeatures = -1

type trial struct {
	stimulus int
	// label is made up if the data has none, and isNamed is then false.
	label   string
	isNamed bool
	run     run
	class   string
}

// run is one of a file's: another file's with the same number is another run.
type run struct {
	file int
	name string
}

type featureRow struct {
	*store
	sample int
}

func (s *Study) openSubject(ctx context.Context, name string) (*subject, error) {
	sub := &subject{name: name, byContent: map[string]int{}}
	for _, section := range []struct {
		name  string
		parts []Part
	}{{"training", s.config.Training}, {"test", s.config.Test}} {
		isTraining := sub.trials == nil
		for i, part := range section.parts {
			if !part.serves(name) {
				continue
			}
			if err := s.addPart(ctx, sub, part, isTraining); err != nil {
				return nil, fmt.Errorf("%s: %w", partName(section.name, i), err)
			}
		}
		if isTraining {
			sub.training = len(sub.trials)
		}
	}
	sums, err := s.checksums(ctx, sub)
	if err == nil {
		err = s.divide(sub)
	}
	if err == nil && !s.lab.IsSimulated {
		err = s.archive.Pin(sums)
	}
	return sub, err
}

// checksums cover all that the study reads of a subject, so a NaN stops it before its first fit.
func (s *Study) checksums(ctx context.Context, sub *subject) (map[string]string, error) {
	brain, err := decoding.BrainChecksum(ctx, &sub.brain, sub.brain.voxels(), sub.brain.areas, sub.training, sub.trials)
	sums := map[string]string{"brain data of " + sub.name: brain}
	for l, layer := range s.layers {
		sum := sha256.New()
		for _, stimulus := range sub.stimuli {
			_, _ = io.WriteString(sum, stimulus[l].hashes[stimulus[l].sample])
		}
		sums[fmt.Sprintf("features of %s for %s", layer.Name, sub.name)] = hex.EncodeToString(sum.Sum(nil))
	}
	return sums, err
}

func (s *Study) addPart(ctx context.Context, sub *subject, part Part, isTraining bool) error {
	location := s.config.locate(part.Brain, sub.name, "")
	brain, err := s.library.brain(ctx, location)
	if err != nil {
		return err
	}
	trials := make([]trial, min(cmp.Or(part.First, brain.Samples()), brain.Samples()))
	key, labels, err := decoding.Labels(brain, part.Labels)
	if err != nil {
		return fmt.Errorf("labels: %w", err)
	}
	var runs, classes []string
	if isTraining && (s.config.CrossValidation.By == crossval.ByRun || s.config.Tuning.By == crossval.ByRun) {
		if runs, err = everyLabel(brain, cmp.Or(part.Runs, ports.RunKey), len(trials)); err != nil {
			return fmt.Errorf("runs: %w", err)
		}
	}
	if part.Classes != "" {
		if classes, err = everyLabel(brain, part.Classes, len(trials)); err != nil {
			return fmt.Errorf("classes: %w", err)
		}
	}
	stores, err := s.openLayers(ctx, part, sub.name)
	if err != nil {
		return err
	}
	rows := lists.Sequence(len(trials))
	if !isTraining && s.config.Evaluation.AllowUnscored && labels != nil {
		rows = withFeatures(rows, key, labels, stores)
	}
	stimuli, err := sub.identify(ctx, brain, rows, part.Labels, stores)
	if err != nil {
		return err
	}
	for row := range trials {
		t := &trials[row]
		if at, found := slices.BinarySearch(rows, row); found {
			t.stimulus = stimuli[at]
		} else {
			t.stimulus = noFeatures
		}
		if t.label = fmt.Sprintf("stimulus%05d", t.stimulus+1); labels != nil {
			t.label, t.isNamed = labels[row], true
		}
		if t.label == ports.NoLabel {
			return unlabelled(row, key)
		}
		if runs != nil {
			t.run = run{len(sub.brain.files), runs[row]}
		}
		if classes != nil {
			t.class = classes[row]
		}
	}
	if sub.trials == nil {
		sub.labelKey = key
	}
	sub.trials = append(sub.trials, trials...)
	return sub.brain.add(location, brain, len(trials), s.config.Areas)
}

func unlabelled(row int, key string) error {
	return ports.BadInput("sample %d of the brain data has no label under %s", row+1, key)
}

func everyLabel(brain ports.Brain, key string, samples int) ([]string, error) {
	labels, err := brain.Labels(key)
	if row := slices.Index(labels, ports.NoLabel); row >= 0 && row < samples {
		return nil, unlabelled(row, key)
	}
	return labels, err
}

// openLayers opens a part's features, which must have the shapes of all the other parts'.
func (s *Study) openLayers(ctx context.Context, part Part, subject string) (stores []*store, err error) {
	for l, layer := range s.config.Layers {
		location := s.config.locate(part.Features, subject, layer.Name)
		if part.Images != "" {
			location = s.extracted[s.config.locate(part.Images, subject, "")].Layers[l].Path
		}
		opened, err := s.library.features(ctx, location)
		if err != nil {
			return nil, err
		}
		own := LayerSize{layer.Name, opened.Layout().Shape}
		if l == len(s.layers) {
			s.layers = append(s.layers, own)
		}
		if !slices.Equal(own.Shape, s.layers[l].Shape) {
			return nil, ports.BadInput("layer %s has the shape %v in %s, and %v before", layer.Name, own.Shape, location, s.layers[l].Shape)
		}
		if layer.Picture != nil && own.Units() != (LayerSize{Shape: layer.Picture}).Units() {
			return nil, ports.BadInput("layer %s has %d units, which make no picture of %v", layer.Name, own.Units(), layer.Picture)
		}
		stores = append(stores, opened)
	}
	return stores, nil
}

// withFeatures keeps the rows whose labels are in any layer. Each layer must then have them.
func withFeatures(rows []int, key string, labels []string, stores []*store) []int {
	known := map[string]bool{}
	for _, store := range stores {
		own := store.Layout().LabelsFor(key)
		if own == nil {
			return rows
		}
		for _, label := range own {
			known[label] = true
		}
	}
	return slices.DeleteFunc(rows, func(row int) bool { return !known[labels[row]] })
}

// identify gives the stimulus of each of a file's rows, and adds those that are new.
func (s *subject) identify(ctx context.Context, brain ports.Brain, rows []int, key string, stores []*store) ([]int, error) {
	places, hashes := make([][]featureRow, len(rows)), make([][]string, len(rows))
	for _, store := range stores {
		pairs, err := decoding.Match(brain, rows, key, store)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", store.location, err)
		}
		for i, sample := range lists.Pick(pairs.Samples, pairs.Stimuli) {
			hash, err := store.hash(ctx, sample)
			if err != nil {
				return nil, err
			}
			places[i], hashes[i] = append(places[i], featureRow{store, sample}), append(hashes[i], hash)
		}
	}
	stimuli := make([]int, len(rows))
	for i := range rows {
		content := fmt.Sprint(hashes[i])
		if _, known := s.byContent[content]; !known {
			s.byContent[content], s.stimuli = len(s.stimuli), append(s.stimuli, places[i])
		}
		stimuli[i] = s.byContent[content]
	}
	return stimuli, nil
}

// targets reads some units of a layer for every stimulus.
func (s *subject) targets(ctx context.Context, layer, first, count int) (ports.Array, error) {
	block := ports.Array{Shape: []int{len(s.stimuli), count}, Values: make([]float32, len(s.stimuli)*count)}
	for done := 0; done < len(s.stimuli); {
		from := s.stimuli[done][layer].store
		var samples []int
		for _, stimulus := range s.stimuli[done:] {
			if stimulus[layer].store != from {
				break
			}
			samples = append(samples, stimulus[layer].sample)
		}
		if err := from.Read(ctx, samples, first, count, block.Values[done*count:][:len(samples)*count]); err != nil {
			return block, err
		}
		done += len(samples)
	}
	return block, nil
}

// column gives one field of some samples' trials.
func column[T any](s *subject, samples []int, field func(trial) T) []T {
	values := make([]T, len(samples))
	for i, sample := range samples {
		values[i] = field(s.trials[sample])
	}
	return values
}

func stimulusOf(t trial) int { return t.stimulus }
func labelOf(t trial) string { return t.label }
