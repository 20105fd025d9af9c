package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/simulate"
	"github.com/percept-vision/percept/ports"
)

const onlyEqualPictures = "A copy at another size, or with other levels, is not recognised."

// generatedPictures is the number of dead-leaves scenes, if the config gives none.
const generatedPictures = 5000

// artist is a generator with all that it needs.
type artist struct {
	Generator
	label string
	// layers count in the decoded layers, and names are theirs.
	layers []int
	names  []string
	// weights are there once it is trained.
	weights            ports.TrainedGenerator
	pictures, excluded features.Pictures
	// deviations has the references that a file gives.
	deviations map[string]float64
	warnings   []string
}

// resolveGenerator fills in no defaults, since a checkpoint has options of its own.
func (l Lab) resolveGenerator(ctx context.Context, c Config, label string) (_ Generator, err error) {
	g := c.Generators[label]
	g.Options, err = experiment.Plugin{Name: g.Name, Options: g.Options}.WithPaths(ctx, l.Plugins, ports.KindGenerator, "generators."+label, c.AsPaths)
	if err == nil && g.Checkpoint == "" {
		_, err = l.Plugins.Resolve(ctx, ports.KindGenerator, g.Name, g.Options)
	}
	return g, err
}

func (p *Pipeline) openArtist(ctx context.Context, label string) (_ *artist, err error) {
	c := p.config
	a := &artist{Generator: c.Generators[label], label: label, deviations: map[string]float64{}}
	if a.layers, err = c.layersOf(a.Generator); err != nil {
		return nil, err
	}
	a.names = lists.Pick(c.LayerNames(), a.layers)
	if c.Rescale.File != "" {
		inFile := a.names
		if len(c.Rescale.Names) > 0 {
			inFile = lists.Pick(c.Rescale.Names, a.layers)
		}
		read, err := p.lab.Deviations(c.InData(c.Rescale.File), inFile)
		if err != nil {
			return nil, fmt.Errorf("rescale.file: %w", err)
		}
		for i, name := range a.names {
			a.deviations[name] = read[inFile[i]]
		}
		if err := p.archive.Pin(map[string]string{"deviations of " + label: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, a.deviations)))}); err != nil {
			return nil, err
		}
	}
	if a.Checkpoint != "" {
		if err := p.openWeights(a, c.InData(a.Checkpoint)); err != nil {
			return nil, err
		}
		// Only now are all its options known, and the files that they name are pinned with the weights.
		if _, err := p.studio(nil).Options(ctx, p.request(a, nil)); err != nil {
			return nil, err
		}
		if err := reconstruct.PinWeights(p.archive, "checkpoint of "+label, a.weights); err != nil {
			return nil, err
		}
	}
	if a.Training.isGiven() {
		if err := p.openTraining(ctx, a); err != nil {
			return nil, fmt.Errorf("training: %w", err)
		}
	}
	return a, nil
}

func (p *Pipeline) openWeights(a *artist, path string) (err error) {
	var closeFile func()
	if a.weights, closeFile, err = p.lab.Checkpoint(path); err == nil {
		p.closers = append(p.closers, closeFile)
	}
	return err
}

func (p *Pipeline) openTraining(ctx context.Context, a *artist) (err error) {
	t := a.Training
	if t.Data == DeadLeaves {
		a.pictures = simulate.Leaves("generator", cmp.Or(t.Pictures, generatedPictures), p.config.Simulation.Size, p.config.Seed)
	} else if t.Data == NetworkData {
		a.pictures = p.networkPictures
	} else if a.pictures, err = p.lab.Pictures(ctx, cmp.Or(t.Data, p.config.InData(t.Folder))); err != nil {
		return err
	}
	if t.Pictures > 0 {
		a.pictures = reconstruct.Some(a.pictures, lists.Sequence(min(t.Pictures, len(a.pictures.Names))))
	}
	a.excluded, err = p.excluded(ctx, t, p.config.Likeness.Wanted())
	return err
}

// request asks for pictures of features as they are, which has one for each of the artist's layers.
func (p *Pipeline) request(a *artist, layers []ports.Features) reconstruct.Request {
	request := reconstruct.Request{Generator: a.Name, Options: a.Options, Weights: a.weights, Backbone: p.network, Seed: p.config.Seed}
	for _, other := range p.generators {
		if other.label == a.Prior {
			request.Weights = other.weights
		}
	}
	for i, features := range layers {
		request.Layers = append(request.Layers, reconstruct.Layer{Name: a.names[i], Features: features})
	}
	return request
}
