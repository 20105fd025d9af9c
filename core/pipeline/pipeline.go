// Package pipeline runs reconstruction studies: it decodes brain activity, turns the features into
// pictures beside their baselines, and measures and tests the illusions in them.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/simulate"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// Lab is what a pipeline works with. It does the study's extraction itself.
type Lab struct {
	study.Lab
	Sources
	Compute ports.Compute
	// IsCheck leaves untrained a network that the run would train.
	IsCheck bool
}

// Sources open what a config names.
type Sources struct {
	// Network also gives notes on what was assumed of it.
	Network func(ctx context.Context, network study.Network, seed uint64) (*model.Model, []string, error)
	// Subject is Network for one that may be an observer.
	Subject func(ctx context.Context, network study.Network, seed uint64) (ports.Network, []string, error)
	// Stimuli opens a part's images, and Pictures a data set by its name or folder.
	Stimuli, Pictures func(ctx context.Context, location string) (features.Pictures, error)
	// IsArray tells an array of pictures from what Stimuli opens.
	IsArray    func(location string) bool
	Labelled   experiment.Opener
	Excluded   func(ctx context.Context, locations []string) (features.Pictures, error)
	Checkpoint func(path string) (weights ports.TrainedGenerator, closeFile func(), err error)
	Deviations func(path string, names []string) (map[string]float64, error)
}

// Archive keeps a pipeline's large outputs.
type Archive interface {
	study.Archive
	ports.Scalars
	SaveNetwork(weights ports.Weights) error
	// SaveLastGood stores the network's from before its training diverged.
	SaveLastGood(weights ports.Weights) (path string, err error)
	// SaveGenerator replaces the file that Generator names.
	SaveGenerator(label string, trained ports.TrainedGenerator) error
	Generator(label string) (path string)
	// Album begins a folder of pictures, which replace those of an earlier try, below others whose names come first.
	Album(labels []string, names ...string) (Album, error)
}

// Album takes a picture for each of its labels.
type Album interface {
	Save(sample int, p picture.Picture) error
	// Wait returns once all are stored.
	Wait() error
}

// Pipeline is a config whose data has been opened and found sound.
type Pipeline struct {
	lab     Lab
	config  Config
	archive Archive
	network *model.Model
	scanner *simulate.Scanner
	study   *study.Study
	// subjects has the test trials of each one that the lab's Share concerns.
	subjects   []study.Outputs
	generators []*artist
	// images are by the location of their first layer's features, and those of Config.Stimuli by "".
	images map[string]imageSet
	// networkPictures are those that the network learnt in this run.
	networkPictures features.Pictures
	closers         []func()
	found           Results
}

// Resolve checks the plugins' names and options.
func (l Lab) Resolve(ctx context.Context, c Config) (_ Config, err error) {
	if c.Config, err = l.Lab.Resolve(ctx, c.Config); err != nil {
		return c, err
	}
	if err := c.Simulation.Network.Observer.Resolve(ctx, l.Plugins, "simulation.network.observer", c.AsPaths); err != nil {
		return c, fmt.Errorf("simulation.network.observer: %w", err)
	}
	for _, label := range c.labels() {
		if c.Generators[label], err = l.resolveGenerator(ctx, c, label); err != nil {
			return c, fmt.Errorf("generators.%s: %w", label, err)
		}
	}
	_, err = l.planComparison(ctx, c)
	return c, err
}

// Open reads or simulates the data of a resolved config, and opens all that its generators need.
func (l Lab) Open(ctx context.Context, c Config, archive Archive) (_ *Pipeline, err error) {
	p := &Pipeline{lab: l, config: c, archive: archive, images: map[string]imageSet{}}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	p.found = Results{Version: Version, Kind: Kind, Name: c.Name, Seed: c.Seed, Generators: []Outcome{}, Warnings: []string{}, Notes: []string{}}
	if c.NetworkTraining.isGiven() {
		if err := p.trainNetwork(ctx); err != nil {
			return nil, fmt.Errorf("network_training: %w", err)
		}
	} else if c.Network.Weights != "" {
		if p.network, p.found.Notes, err = l.Network(ctx, c.Network, c.Seed); err != nil {
			return nil, fmt.Errorf("network: %w", err)
		}
		p.closers = append(p.closers, p.network.Close)
		if err := reconstruct.PinNetwork(archive, "network", p.network); err != nil {
			return nil, err
		}
	}
	for _, label := range c.labels() {
		a, err := p.openArtist(ctx, label)
		if err != nil {
			return nil, fmt.Errorf("generators.%s: %w", label, err)
		}
		p.generators = append(p.generators, a)
	}
	if c.IsSimulated() {
		if err := p.simulate(ctx); err != nil {
			return nil, fmt.Errorf("simulation: %w", err)
		}
		if l.IsFinished { // simulated data has no checksums
			return p, nil
		}
	}
	if err := p.openStudy(ctx); err != nil {
		return nil, err
	}
	p.describe()
	return p, nil
}

// Close closes the files and frees the network.
func (p *Pipeline) Close() {
	for _, closer := range slices.Backward(p.closers) {
		closer()
	}
}

func (p *Pipeline) simulate(ctx context.Context) (err error) {
	c := p.config.Simulation
	p.found.Simulation = &Simulation{Areas: c.Areas, Sees: c.Sees, Voxels: c.Voxels, Noise: c.Noise}
	var subject ports.Network
	if c.Network.IsGiven() {
		// With another seed, a random subject is not the random network that is decoded.
		var notes []string
		if subject, notes, err = p.lab.Subject(ctx, c.Network, p.config.Seed+1); err != nil {
			return fmt.Errorf("network: %w", err)
		}
		defer subject.Close()
		if err := reconstruct.PinNetwork(p.archive, "simulation.network", subject); err != nil {
			return err
		}
		p.found.Simulation.Backbone, p.found.Notes = subject.Traits().Name, append(p.found.Notes, notes...)
	}
	if !p.lab.IsFinished {
		p.scanner, err = c.Scan(ctx, subject, p.config.Seed, p.lab.Files, p.lab.Progress)
	}
	return err
}

func (p *Pipeline) openStudy(ctx context.Context) (err error) {
	lab, decoding := p.lab.Lab, p.config.decoding()
	if lab.Extract, lab.KeepPredictions = p.extract, true; p.scanner != nil {
		lab.Files, lab.IsSimulated = p.scanner, true
	}
	if p.study, err = lab.Open(ctx, decoding, p.archive); err != nil {
		return err
	}
	p.closers, p.subjects = append(p.closers, p.study.Close), p.study.Outputs()
	if p.config.Stimuli == "" {
		return nil
	}
	pictures, _, err := p.openImages(ctx, p.config.InData(p.config.Stimuli))
	if err == nil {
		err = reconstruct.PinPictures(ctx, p.archive, "stimuli", pictures, p.lab.Progress)
	}
	if err != nil {
		return fmt.Errorf("stimuli: %w", err)
	}
	return p.remember("", pictures)
}

func (p *Pipeline) studio(progress ports.Progress) reconstruct.Studio {
	return reconstruct.Studio{Plugins: p.lab.Plugins, Progress: progress}
}

// Work does what is left of the lab's Share: it decodes, trains the generators that have to learn, and
// takes each through every subject.
func (p *Pipeline) Work(ctx context.Context) error {
	if err := p.lab.Share.Do(p.archive, study.Preparation, func() error {
		rehearsals, err := p.rehearse(ctx, 1)
		if err != nil {
			return err
		}
		decoded, err := p.study.Needs()
		needs, albumBytes := p.needs(decoded, rehearsals)
		// A guess is worth a warning, and no refusal.
		needs.Resuming += albumBytes
		return cmp.Or(err, p.archive.Afford(needs))
	}); err != nil {
		return err
	}
	if err := p.study.Work(ctx); err != nil {
		return err
	}
	for _, stage := range []func(context.Context, *artist) error{p.train, p.reconstruct} {
		for _, a := range p.generators {
			if err := stage(ctx, a); err != nil {
				return fmt.Errorf("generators.%s: %w", a.label, err)
			}
		}
	}
	return p.compare(ctx)
}

// Results gathers all the parts, after Work on the whole of them.
func (p *Pipeline) Results(ctx context.Context) (_ Results, err error) {
	if p.found.Decoding, err = p.study.Results(ctx); err != nil {
		return Results{}, err
	}
	for _, a := range p.generators {
		outcome, err := p.analyse(ctx, a)
		if err != nil {
			return Results{}, fmt.Errorf("generators.%s: %w", a.label, err)
		}
		for _, warning := range a.warnings {
			p.found.Warnings = append(p.found.Warnings, a.label+": "+warning)
		}
		p.found.Generators = append(p.found.Generators, outcome)
	}
	if p.config.Likeness.Wanted() {
		p.warnOfForeignWeights()
	}
	return p.found, nil
}
