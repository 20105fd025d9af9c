package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Lab is what a study works with.
type Lab struct {
	Plugins  ports.Plugins
	Files    ports.DecodingFiles
	Decoders ports.DecoderFiles
	Progress ports.Progress
	// Extract stores the layers of a part's images under a name, as an Extraction does.
	Extract func(ctx context.Context, images, name string) (features.Stored, error)
	// Notes say what was assumed of the network that extracts.
	Notes []string
	// Warnings gives what Files has warned of so far, such as runs that were excluded.
	Warnings func() []string
	// KeepPredictions keeps on disk what Outputs reads.
	KeepPredictions bool
	// IsSimulated data has no checksums, since another device would round it otherwise.
	IsSimulated bool
	// IsFinished opens a study only to hold its data to the checksums. Nothing is extracted or trained.
	IsFinished bool
	Share      Share
}

// Archive keeps a study's large files, and what it needs to resume.
type Archive interface {
	ports.Parts
	ports.Ledger
	ports.Room
	// Extracted is a folder for the features of one folder of images.
	Extracted(name string) string
	// Scratch is a file that need not outlast the study.
	Scratch(name string) string
	// Decoder and Decoded lie in folders that hold only the areas of one subject's layer.
	Decoder(cell Cell) string
	Decoded(cell Cell, trials Trials) string
	// Clear removes a file or a folder of these, which an earlier try may have left.
	Clear(path string) error
	// Sync makes one outlast a power cut, which it must before a part says that it is there.
	Sync(path string) error
}

// Study is a config whose data has been opened and found sound.
type Study struct {
	lab     Lab
	config  Config
	archive Archive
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

// Open reads all the data that the lab's Share needs, so that no mistake in it waits for a fit. The config is resolved.
func (l Lab) Open(ctx context.Context, c Config, archive Archive) (_ *Study, err error) {
	s := &Study{lab: l, config: c, archive: archive, library: newLibrary(l.Files), extracted: map[string]features.Stored{}}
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
		if !l.Share.concerns(name) {
			continue
		}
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

// Work does what is left of the lab's Share: it fits, predicts and scores.
func (s *Study) Work(ctx context.Context) error {
	needs, err := s.Needs()
	if err == nil {
		err = s.archive.Afford(needs)
	}
	if err == nil {
		err = s.lab.Share.Do(s.archive, Preparation, func() error { return nil })
	}
	if err != nil {
		return err
	}
	for _, sub := range s.subjects {
		r := subjectRun{Study: s, sub: sub}
		if err := r.run(ctx); err != nil {
			return s.blame(sub.name, err)
		}
	}
	return nil
}

// Results gathers all the parts, which must be finished.
func (s *Study) Results(ctx context.Context) (Results, error) {
	found := s.found
	for _, sub := range s.subjects {
		r := subjectRun{Study: s, sub: sub}
		for fold := range sub.folds {
			choices, err := r.choose(ctx, fold, func(int) {})
			if err != nil {
				return found, err
			}
			found.Choices = append(found.Choices, choices...)
		}
		for _, layer := range s.layers {
			var own scored
			if err := resume.Need(s.archive, decodingPart(sub.name, layer.Name), &own); err != nil {
				return found, err
			}
			found.Scores, found.Galleries = append(found.Scores, own.Scores...), append(found.Galleries, own.Galleries...)
		}
	}
	found.Warnings = append(found.Warnings, slices.Concat(found.verdicts(), found.edgeChoices())...)
	return found, nil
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
