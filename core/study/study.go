package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/ports"
)

// Lab is what a study works with.
type Lab struct {
	Plugins  ports.Plugins
	Files    ports.DecodingFiles
	Decoders ports.DecoderFiles
	Progress ports.Progress
	// Extract stores the layers of a folder's images in another folder.
	Extract func(ctx context.Context, images string, layers []string, out string) (features.Stored, error)
	// Notes say what was assumed of the network that extracts.
	Notes []string
	// Warnings gives what Files has warned of so far, such as runs that were excluded.
	Warnings func() []string
	// KeepPredictions keeps on disk what Outputs reads.
	KeepPredictions bool
}

// Places says where a study's large files go.
type Places interface {
	// Extracted is a folder for the features of one folder of images.
	Extracted(name string) string
	// Scratch is a file that need not outlast the study.
	Scratch(name string) string
	Decoder(cell Cell) string
	Decoded(cell Cell, trials Trials) string
}

// Study is a config whose data has been opened and found sound.
type Study struct {
	lab     Lab
	config  Config
	places  Places
	library *library
	decoder ports.Decoder
	// candidates has the resolved options of each setting of the grid, or the only ones.
	candidates []ports.Options
	// extracted is by folder of images.
	extracted map[string]features.Stored
	layers    []LayerSize
	subjects  []*subject
	found     Results
}

// Resolve checks the decoder's name and options, and fills in the defaults of those that are not tuned.
func (l Lab) Resolve(ctx context.Context, c Config) (_ Config, err error) {
	if err := c.Network.Observer.Resolve(ctx, l.Plugins, "network.observer", c.AsPaths); err != nil {
		return c, fmt.Errorf("network.observer: %w", err)
	}
	if c.Decoder.Options, err = c.Decoder.Resolve(ctx, l.Plugins, ports.KindDecoder, "decoder", c.AsPaths); err != nil {
		return c, fmt.Errorf("decoder: %w", err)
	}
	for name := range c.Tuning.Grid {
		delete(c.Decoder.Options, name)
	}
	if _, err := c.Tuning.Grid.Candidates(ctx, l.Plugins, c.Decoder.Name, c.Decoder.Options); err != nil {
		return c, fmt.Errorf("tuning.grid: %w", err)
	}
	return c, nil
}

// Open reads all the data of a resolved config once, so that no mistake in it waits for a fit.
func (l Lab) Open(ctx context.Context, c Config, places Places) (_ *Study, err error) {
	s := &Study{lab: l, config: c, places: places, library: newLibrary(l.Files), extracted: map[string]features.Stored{}}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.found = Results{Version: Version, Kind: Kind, Seed: c.Seed, Warnings: []string{}, Notes: append([]string{}, l.Notes...)}
	if s.decoder, err = l.Plugins.Decoder(ctx, c.Decoder.Name); err != nil {
		return nil, err
	}
	if s.candidates, err = c.Tuning.Grid.Candidates(ctx, l.Plugins, c.Decoder.Name, c.Decoder.Options); err != nil {
		return nil, err
	}
	if err := s.extract(ctx); err != nil {
		return nil, err
	}
	for _, name := range c.Subjects {
		sub, err := s.openSubject(ctx, name)
		if err != nil {
			return nil, s.blame(name, err)
		}
		s.subjects = append(s.subjects, sub)
	}
	s.found.Warnings = append(s.found.Warnings, l.Warnings()...)
	s.describe()
	return s, nil
}

// Close closes the files.
func (s *Study) Close() { s.library.close() }

func (s *Study) blame(subject string, err error) error {
	if len(s.config.Subjects) == 1 {
		return err
	}
	return fmt.Errorf("subject %s: %w", subject, err)
}

func (s *Study) extract(ctx context.Context) (err error) {
	for i, images := range s.config.ImageLocations() {
		out := s.places.Extracted(fmt.Sprint(i+1, "-", filepath.Base(images)))
		if s.extracted[images], err = s.lab.Extract(ctx, images, s.config.LayerNames(), out); err != nil {
			return err
		}
	}
	return nil
}

// Run fits, predicts and scores every subject.
func (s *Study) Run(ctx context.Context) (Results, error) {
	for _, sub := range s.subjects {
		if err := s.runSubject(ctx, sub); err != nil {
			return Results{}, s.blame(sub.name, err)
		}
	}
	s.found.Warnings = append(s.found.Warnings, slices.Concat(s.found.verdicts(), s.found.edgeChoices())...)
	return s.found, nil
}

func (s *Study) runSubject(ctx context.Context, sub *subject) error {
	r := subjectRun{Study: s, sub: sub}
	r.task = ports.Counting(s.lab.Progress, "units").Start("Decoding "+sub.name, s.work(sub))
	defer r.task.End()
	if s.config.crossValidates() {
		return r.crossValidate(ctx)
	}
	return r.test(ctx)
}

// work is the number of units that a subject's folds go through.
func (s *Study) work(sub *subject) (units int) {
	for _, fold := range sub.folds {
		units += len(fold.inner) * s.tunedUnits()
		for _, layer := range s.layers {
			units += layer.Units()
		}
	}
	return units
}

// blocks calls visit with every stimulus's values, for some of a layer's units at a time.
func (s *Study) blocks(ctx context.Context, sub *subject, layer int, visit func(first int, targets ports.Array) error) error {
	units, size := s.layers[layer].Units(), decoding.BlockUnits(variantsOf(sub, nil))
	for first := 0; first < units; first += size {
		targets, err := sub.targets(ctx, layer, first, min(size, units-first))
		if err != nil {
			return err
		}
		if err := visit(first, targets); err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) cell(sub *subject, area, layer int) Cell {
	return Cell{Subject: sub.name, Area: s.config.Areas[area].Name, Layer: s.layers[layer].Name}
}
