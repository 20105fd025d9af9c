// Package likeness measures how like their stimuli reconstructions are. Inner folds choose the
// generator and its settings, and outer folds score that choice beside decoding the pixels directly.
package likeness

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Config says what is compared. With no Candidates, nothing is.
type Config struct {
	Folds      int `yaml:"folds" validate:"gte=2"`
	InnerFolds int `yaml:"inner_folds" validate:"gte=2"`
	// Size is the side at which pictures are compared, or 0 for the stimuli's own size.
	Size int `yaml:"size" validate:"gte=0,lte=256"`
	// Decoder has the values to try for the decoder's options.
	Decoder    crossval.Grid `yaml:"decoder,flow"`
	Candidates []Family      `yaml:"candidates"`
	Published  Published     `yaml:"published"`
}

// Family is one generator with every combination of some settings.
type Family struct {
	// Generator is a label.
	Generator string `yaml:"generator"`
	// Decoder replaces some of Config.Decoder's lists.
	Decoder crossval.Grid           `yaml:"decoder,flow,omitempty"`
	Rescale []reconstruct.Rescaling `yaml:"rescale,flow,omitempty"`
	Options crossval.Grid           `yaml:"options,flow,omitempty"`
}

// Published is another study's mean correlation on the same test data.
type Published struct {
	Name        string  `yaml:"name" json:"name"`
	Correlation float64 `yaml:"correlation" json:"correlation" validate:"gte=-1,lte=1"`
}

// Defaults holds the value of each key that a config leaves out.
func Defaults() Config { return Config{Folds: 10, InnerFolds: 5} }

// Wanted reports whether there is anything to compare.
func (c Config) Wanted() bool { return len(c.Candidates) > 0 }

// Generator is a plugin, with the weights that it is to use.
type Generator struct {
	Label string
	// Request lacks the Features of its Layers.
	reconstruct.Request
}

// Setting is one way from brain activity to a picture. Without a Generator, the pixels are decoded.
type Setting struct {
	Generator string                `json:"generator,omitempty"`
	Decoder   ports.Options         `json:"decoder"`
	Rescale   reconstruct.Rescaling `json:"rescale,omitempty"`
	Options   ports.Options         `json:"options,omitempty"`
}

type candidate struct {
	Setting
	route Route
	// generator is nil for Pixels.
	generator *Generator
	// decoder counts in the plan's decoders.
	decoder int
}

// layers are those that the candidate decodes.
func (c candidate) layers() (names []string) {
	if c.generator == nil {
		return []string{pixelLayer}
	}
	for _, layer := range c.generator.Layers {
		names = append(names, layer.Name)
	}
	return names
}

// Plan is a config whose settings have been listed and found valid.
type Plan struct {
	config     Config
	decoder    string
	decoders   []ports.Options
	candidates []candidate
}

// Plan lists the candidates. The pixels get every setting of the decoder that any generator gets, so
// that they are never the worse tuned. The generators need their weights only when the plan is run.
func (c Config) Plan(ctx context.Context, plugins ports.Plugins, decoder experiment.Plugin, generators []*Generator) (*Plan, error) {
	p := &Plan{config: c, decoder: decoder.Name}
	if _, err := p.addDecoders(ctx, plugins, decoder.Options, nil); err != nil {
		return nil, fmt.Errorf("decoder: %w", err)
	}
	for i, family := range c.Candidates {
		if err := p.addFamily(ctx, plugins, decoder.Options, family, generators); err != nil {
			return nil, fmt.Errorf("candidate %d: %w", i+1, err)
		}
	}
	for i, options := range p.decoders {
		p.candidates = append(p.candidates, candidate{Setting: Setting{Decoder: options}, route: Pixels, decoder: i})
	}
	return p, nil
}

func (p *Plan) addDecoders(ctx context.Context, plugins ports.Plugins, fixed ports.Options, own crossval.Grid) (numbers []int, err error) {
	grid := crossval.Grid{}
	maps.Copy(grid, p.config.Decoder)
	maps.Copy(grid, own)
	settings, err := grid.Candidates(ctx, plugins, p.decoder, fixed)
	for _, options := range settings {
		at := slices.IndexFunc(p.decoders, func(known ports.Options) bool { return maps.Equal(known, options) })
		if at < 0 {
			at, p.decoders = len(p.decoders), append(p.decoders, options)
		}
		numbers = append(numbers, at)
	}
	return numbers, err
}

func (p *Plan) addFamily(ctx context.Context, plugins ports.Plugins, fixed ports.Options, family Family, generators []*Generator) error {
	var labels []string
	for _, g := range generators {
		labels = append(labels, g.Label)
	}
	at := slices.Index(labels, family.Generator)
	if at < 0 {
		return suggest.Unknown("generator", family.Generator, labels)
	}
	g := generators[at]
	decoders, err := p.addDecoders(ctx, plugins, fixed, family.Decoder)
	if err != nil {
		return fmt.Errorf("decoder: %w", err)
	}
	variations, err := family.Options.Combinations(nil)
	if err != nil {
		return fmt.Errorf("options: %w", err)
	}
	if len(family.Rescale) == 0 {
		family.Rescale = []reconstruct.Rescaling{g.Rescaling}
	}
	for _, options := range variations {
		if _, err := plugins.Resolve(ctx, ports.KindGenerator, g.Generator, g.with(options)); err != nil {
			return fmt.Errorf("options: %w", err)
		}
		for _, method := range family.Rescale {
			if err := method.Check(); err != nil {
				return err
			}
			for _, decoder := range decoders {
				p.candidates = append(p.candidates, candidate{Setting{g.Label, p.decoders[decoder], method, options}, Route(g.Generator), g, decoder})
			}
		}
	}
	return nil
}

// with gives the generator's options with some of them changed.
func (g *Generator) with(changes ports.Options) ports.Options {
	options := ports.Options{}
	maps.Copy(options, g.Options)
	maps.Copy(options, changes)
	return options
}

// routes lists the generator plugins, and then Pixels.
func (p *Plan) routes() (routes []Route) {
	for _, c := range p.candidates {
		routes = lists.AppendNew(routes, c.route)
	}
	return routes
}
