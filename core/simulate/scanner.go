package simulate

import (
	"context"
	"math/rand/v2"
	"path"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Scanner serves the data that Config.Into names, and leaves all other locations to the files.
type Scanner struct {
	ports.DecodingFiles
	config Config
	seed   uint64
	sets   map[string]set
	// noise has each area's standard deviation.
	noise    []float64
	features map[string]ports.Features
}

type set struct {
	shown   features.Pictures
	signal  ports.Array
	repeats int
}

// Scan shows the subject every picture. The subject is nil if no area reads a layer.
func (c Config) Scan(ctx context.Context, subject ports.Network, seed uint64, files ports.DecodingFiles, progress ports.Progress) (*Scanner, error) {
	voxels, err := c.drawCortex(ctx, subject, seed)
	if err != nil {
		return nil, err
	}
	training, test := set{shown: Leaves("training", c.Training, c.Size, seed), repeats: 1}, set{repeats: c.Repeats}
	var seen features.Pictures
	if test.shown, seen, err = c.testPictures(seed); err != nil {
		return nil, err
	}
	if training.signal, err = c.signal(ctx, voxels, subject, training.shown, progress); err != nil {
		return nil, err
	}
	if test.signal, err = c.signal(ctx, voxels, subject, seen, progress); err != nil {
		return nil, err
	}
	s := &Scanner{DecodingFiles: files, config: c, seed: seed, sets: map[string]set{trainingSet: training, testSet: test}, features: map[string]ports.Features{}}
	s.noise, err = c.noiseLevels(training.signal)
	return s, err
}

// Pictures gives a set as it was shown.
func (s *Scanner) Pictures(location string) features.Pictures { return s.sets[location].shown }

// Extract holds the features of a set in memory, where OpenFeatures finds them.
func (s *Scanner) Extract(ctx context.Context, network ports.Network, location string, layers []string, progress ports.Progress) (features.Stored, error) {
	shown := s.Pictures(location)
	arrays, err := features.Collect(ctx, network, layers, shown, progress)
	stored := features.Stored{Labels: shown.Names}
	for i, array := range arrays {
		layer := features.StoredLayer{Name: layers[i], Shape: array.Shape[1:], Path: path.Join(location, layers[i])}
		stored.Layers, s.features[layer.Path] = append(stored.Layers, layer), reconstruct.InMemory(array, shown.Names)
	}
	return stored, err
}

// OpenFeatures implements ports.DecodingFiles.
func (s *Scanner) OpenFeatures(ctx context.Context, location string) (ports.Features, error) {
	if held, found := s.features[location]; found {
		return held, nil
	}
	return s.DecodingFiles.OpenFeatures(ctx, location)
}

// OpenBrain implements ports.DecodingFiles.
func (s *Scanner) OpenBrain(ctx context.Context, location string) (ports.Brain, error) {
	if set, found := s.sets[path.Dir(location)]; found {
		return brain{s, set, randomFor(s.seed, "noise", location).Uint64()}, nil
	}
	return s.DecodingFiles.OpenBrain(ctx, location)
}

// brain is one subject's trials of a set, round after round. A trial's noise follows from its row, so none is stored.
type brain struct {
	scanner *Scanner
	set
	seed uint64
}

func (b brain) Samples() int { return b.repeats * len(b.shown.Names) }
func (brain) Keys() []string { return []string{ports.StimulusKey} }
func (brain) Close() error   { return nil }

func (b brain) Labels(key string) ([]string, error) {
	if key != ports.StimulusKey {
		return nil, suggest.Unknown("key of simulated data", key, b.Keys())
	}
	return slices.Repeat(b.shown.Names, b.repeats), nil
}

func (b brain) Select(selector string) ([]int, error) {
	c := b.scanner.config
	area := slices.IndexFunc(c.Areas, func(a Area) bool { return a.Name == selector })
	if area < 0 {
		return nil, ports.BadInput("no area %q is simulated", selector)
	}
	return lists.Sequence((area + 1) * c.Voxels)[area*c.Voxels:], nil
}

func (b brain) Read(ctx context.Context, rows, columns []int, into []float64) error {
	voxels, noise := b.scanner.config.Voxels, make([]float64, b.signal.Shape[1])
	for i, row := range rows {
		random, signal := rand.New(rand.NewPCG(b.seed, randomFor(b.seed, row).Uint64())), b.signal.Row(row%len(b.shown.Names))
		for column := range noise {
			noise[column] = random.NormFloat64()
		}
		for j, column := range columns {
			into[i*len(columns)+j] = float64(signal[column]) + b.scanner.noise[column/voxels]*noise[column]
		}
	}
	return ctx.Err()
}
