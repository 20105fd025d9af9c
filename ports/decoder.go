package ports

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Decoder fits linear maps from voxels to the units of a layer.
type Decoder interface {
	// Begin takes the brain activity that any number of fits then share.
	Begin(ctx context.Context, training Training) (Fitter, error)
}

// Training is the brain activity to learn from.
type Training struct {
	Voxels int
	// Stimuli gives each sample's row in the targets. Every row has a sample.
	Stimuli []int
	// Units is about how many all the fits will have together, or 0 if that is not known.
	Units int
	// Read fills into with the next whole samples, as they were measured.
	Read func(into []float64) error
}

// Fitter fits on one Training. Its methods are called one at a time. No bit of a fit may depend on
// the fits before it, since a resumed run leaves those out.
type Fitter interface {
	// Fit takes some units' values, [stimuli, units], and returns their decoders in each variant.
	Fit(ctx context.Context, targets Array, variants []Variant) ([]LinearUnits, error)
	Close()
}

// Variant is one way to fit. Those of one call can share work.
type Variant struct {
	// Area lists the voxels that may be used, in rising order.
	Area    []int
	Options Options
}

// LinearUnits decodes consecutive units. Each is its bias plus a weighted sum of voxels as they
// were measured, taken in float64.
type LinearUnits struct {
	// Voxels has as many entries for each unit as for the next, or is empty if all units use all
	// voxels. They count from the first voxel of the area.
	Voxels  []int32
	Weights []float32
	Biases  []float64
}

// Len is the number of units.
func (l LinearUnits) Len() int { return len(l.Biases) }

// Unit returns one unit's part of Voxels and Weights.
func (l LinearUnits) Unit(unit int) (voxels []int32, weights []float32) {
	count := len(l.Weights) / l.Len()
	if len(l.Voxels) > 0 {
		voxels = l.Voxels[unit*count:][:count]
	}
	return voxels, l.Weights[unit*count:][:count]
}

// Centre takes Biases that are the units' values where the area's voxels have the given means, and
// makes them the values at zero. It allows for the rounding of Weights, which matters for raw signals.
func (l LinearUnits) Centre(means []float64) {
	for unit := range l.Biases {
		voxels, weights := l.Unit(unit)
		for i, weight := range weights {
			if voxels != nil {
				i = int(voxels[i])
			}
			l.Biases[unit] -= float64(weight) * means[i]
		}
	}
}

// Check reports units that are not whole, or do not fit an area of so many voxels.
func (l LinearUnits) Check(area int) error {
	switch units, dense := l.Len(), len(l.Voxels) == 0; {
	case units == 0 || dense && len(l.Weights) != units*area || !dense && (len(l.Weights) != len(l.Voxels) || len(l.Voxels)%units != 0):
		return fmt.Errorf("%d units have %d weights and %d voxel numbers, in an area of %d", units, len(l.Weights), len(l.Voxels), area)
	case slices.ContainsFunc(l.Voxels, func(voxel int32) bool { return voxel < 0 || int(voxel) >= area }):
		return fmt.Errorf("a unit uses a voxel outside the area's %d", area)
	case !Array{Values: l.Weights}.Finite() || slices.ContainsFunc(l.Biases, func(bias float64) bool { return math.IsNaN(bias - bias) }):
		return errors.New("a weight or a bias is not a finite number")
	}
	return nil
}

// FittedDecoder decodes one layer from one area.
type FittedDecoder struct {
	DecoderInfo
	// Blocks yields all the units in order, some at a time, and stops after an error.
	Blocks iter.Seq2[LinearUnits, error]
}

// DecoderInfo says how a decoder was fitted. One from another program may have only Voxels and Shape.
type DecoderInfo struct {
	// Voxels is the size of the area, and Shape that of one sample's features.
	Voxels int   `json:"voxels"`
	Shape  []int `json:"shape"`
	// ROI is the selector that gave the area, and Columns are its places in the brain data.
	ROI     string `json:"roi,omitempty"`
	Columns []int  `json:"columns,omitempty"`
	Site    Site   `json:"site,omitzero"`
	// Plugin names the decoder, and Options are its resolved ones.
	Plugin  string  `json:"decoder,omitempty"`
	Options Options `json:"options,omitempty"`
	Samples int     `json:"samples,omitempty"`
	// LabelKey is where the samples' labels came from, and Stimuli lists them once each.
	LabelKey string   `json:"label_key,omitempty"`
	Stimuli  []string `json:"stimuli,omitempty"`
}

// Units is the number of values in one sample's features.
func (d DecoderInfo) Units() int { return FeatureLayout{Shape: d.Shape}.Units() }

// DecoderFiles stores fitted decoders.
type DecoderFiles interface {
	OpenDecoder(ctx context.Context, path string) (FittedDecoder, error)
	// CreateDecoder refuses a path that is taken.
	CreateDecoder(path string, info DecoderInfo) (DecoderWriter, error)
}

// DecoderWriter stores a decoder whole or not at all.
type DecoderWriter interface {
	// Add takes the next units.
	Add(units LinearUnits) error
	// Commit puts the decoder at its path. It fails if some units were not added.
	Commit() error
	// Close discards what was not committed. Always call it.
	Close()
}
