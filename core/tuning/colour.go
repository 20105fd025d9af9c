package tuning

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stats"
)

// A figure's pictures are its uniform surfaces, and then its illusion, control and positive control.
var (
	tints             = illusion.Tints()
	picturesPerFigure = len(tints) + 3
)

// Colour is the answer of a layer's units that prefer red to grey, in one configuration.
type Colour struct {
	Layer         string `json:"layer"`
	Configuration string `json:"configuration"`
	Units         int    `json:"units"`
	Selective     int    `json:"selective"`
	Chosen        int    `json:"chosen"`
	// These are activations less those to the grey surface that is as dark as the stimuli's red. Their
	// intervals are over the chosen units, and they are nil if there is none.
	Illusion *stats.Mean `json:"illusion"`
	Control  *stats.Mean `json:"control"`
	Positive *stats.Mean `json:"positive"`
}

// colourBlind finds a network that takes grey pictures, whose units would seem to prefer red for its brightness.
func (p probe) colourBlind(ctx context.Context) (bool, error) {
	red := illusion.ColourIllusions()[0].Tinted(p.observer.Size(), tints[len(tints)-1])
	layers, err := p.respond(ctx, []picture.Picture{red, red.Grey()})
	return !slices.ContainsFunc(layers, func(r responses) bool { return !slices.Equal(r[0], r[1]) }), err
}

func (p probe) colour(ctx context.Context) ([]Colour, error) {
	byLayer := make([][]Colour, len(p.Layers))
	for _, s := range illusion.ColourIllusions() {
		var pictures []picture.Picture
		for _, tint := range tints {
			pictures = append(pictures, s.Tinted(p.observer.Size(), tint))
		}
		for _, name := range []string{s.Illusion, s.Control, s.Positive} {
			shown, _ := illusion.InName(name)
			pictures = append(pictures, shown.Draw(p.observer.Size()))
		}
		layers, err := p.respond(ctx, pictures)
		if err != nil {
			return nil, err
		}
		for l, r := range layers {
			selective := r.preferringRed()
			chosen := p.strongest(selective, len(r[0]))
			byLayer[l] = append(byLayer[l], Colour{
				p.Layers[l], s.Configuration, len(r[0]), len(selective), len(chosen),
				r.overGrey(len(tints), chosen), r.overGrey(len(tints)+1, chosen), r.overGrey(len(tints)+2, chosen),
			})
		}
		p.task.Advance(picturesPerFigure)
	}
	return slices.Concat(byLayer...), nil
}

// preferringRed finds the units that answer every red more than the grey of the same intensity.
func (r responses) preferringRed() (selective []candidate) {
	for unit := range r[0] {
		c, always, grey := candidate{unit: unit}, true, 0.0
		for i, tint := range tints {
			if tint.Saturation == 0 {
				grey = r[i][unit]
			} else {
				c.strength, always = c.strength+r[i][unit]-grey, always && r[i][unit] > grey
			}
		}
		if always {
			selective = append(selective, c)
		}
	}
	return selective
}

func (r responses) overGrey(picture int, chosen []candidate) *stats.Mean {
	if len(chosen) == 0 {
		return nil
	}
	differences := make([]float64, len(chosen))
	for i, c := range chosen {
		differences[i] = r[picture][c.unit] - r[0][c.unit]
	}
	return new(stats.MeanOf(differences))
}
