package reconstructions

import (
	"context"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// referencePictures is as many as Cheng et al. took.
const referencePictures = 10_000

// deviationsKey has the deviations that an earlier try used. Within rounding of them, they count as the same.
const deviationsKey, rounding = "deviations", 1e-5

func (d Desk) deviations(ctx context.Context, order Order) (map[string]float64, error) {
	var names []string
	for _, layer := range order.Layers {
		names = append(names, layer.Name)
	}
	if info, err := os.Stat(order.Reference); err == nil && !info.IsDir() || err != nil && filepath.Ext(order.Reference) != "" {
		return ReadDeviations(order.Reference, names)
	}
	pictures, err := d.OpenPictures(ctx, order.Reference)
	if err != nil {
		return nil, err
	}
	if order.Backbone == nil {
		return nil, ports.BadInput("deviations from the pictures of %q need the network that sees them: give its --weights", order.Reference)
	}
	found, err := reconstruct.Deviations(ctx, order.Backbone, names, pictures, referencePictures, d.Progress)
	if err != nil {
		return nil, err
	}
	// The work is held to the rescaled features, which another device's or version's rounding must not change.
	var earlier map[string]float64
	_, err = resume.Load(order.Workspace, deviationsKey, &earlier)
	if maps.EqualFunc(found, earlier, func(a, b float64) bool { return scalar.EqualWithinRel(a, b, rounding) }) {
		return earlier, err
	}
	return found, err
}

// ReadDeviations reads a file that has a variable for each layer, with one deviation or with one for
// each channel. It gives their mean, without any NaN, as the authors' scripts do.
func ReadDeviations(path string, layers []string) (map[string]float64, error) {
	file, err := arrayfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	deviations := map[string]float64{}
	for _, layer := range layers {
		variable, err := file.Root.Field(layer)
		if err != nil {
			return nil, err
		}
		values, err := arrayfile.Values[float64](variable)
		if err != nil {
			return nil, err
		}
		mean := stat.Mean(slices.DeleteFunc(values, math.IsNaN), nil)
		if !(mean > 0 && mean <= math.MaxFloat32) {
			return nil, ports.BadInput("%s: a deviation must be above 0 and finite, not %v", variable.Where, mean)
		}
		deviations[layer] = mean
	}
	return deviations, nil
}
