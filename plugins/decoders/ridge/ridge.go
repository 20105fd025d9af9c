// Package ridge is the decoder of Cheng et al. 2023, which FastL2LiR computes: for each unit, ridge
// regression on the voxels that correlate most with it, and on a column of ones that is penalised too.
//
// With n samples, let X and y be centred, m and t be the means that the regression would see, and
// c = nα/(n+α). Solving for the bias leaves
//
//	minimise |y − Xw|² + c·(t − m·w)² + α|w|²
//
// so that no mean is ever squared in float32. The miss t − m·w then gives the bias.
package ridge

import (
	"context"
	"errors"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type options struct {
	Alpha  float64 `option:"alpha" max:"1e30" help:"the penalty, which is not scaled by the number of samples"`
	Voxels int     `option:"voxels" min:"0" help:"how many of its most correlated voxels each unit uses; 0 is all"`
	ZScore bool    `option:"zscore" help:"standardise each voxel and unit first"`
}

func (o options) Validate() error {
	if !(o.Alpha > 0) {
		return errors.New("alpha must be above 0")
	}
	return nil
}

// Plugin is the decoder.
var Plugin = sdk.Decoder(
	sdk.Info{Name: "ridge", Version: "1.0.0", Summary: "Ridge regression on each unit's most correlated voxels, as in FastL2LiR"},
	options{Alpha: 100, Voxels: 500, ZScore: true},
	func(_ context.Context, training sdk.Training) (sdk.Fitter[options], error) {
		return newBrain(training), nil
	},
)

// Fit implements sdk.Fitter.
func (b *brain) Fit(ctx context.Context, values ports.Array, variants []sdk.Variant[options]) ([]ports.LinearUnits, error) {
	t := newTargets(b, values)
	fits, fitted := make([]*fit, len(variants)), make([]ports.LinearUnits, len(variants))
	for i, variant := range variants {
		fits[i] = newFit(b, t, variant)
		fitted[i] = fits[i].fitted
	}
	if err := b.prepare(ctx, t, fits); err != nil {
		return nil, err
	}
	for _, f := range fits {
		if err := f.run(ctx); err != nil {
			return nil, err
		}
	}
	return fitted, nil
}
