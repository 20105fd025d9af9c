package reconstruct

import (
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// referencePictures put a deviation within about 1% of that of all pictures.
const referencePictures = 1000

// Rescaling gives decoded features, which regression shrinks, the spread of true ones.
type Rescaling string

// With m a sample's mean, s its Deviation and r the reference deviation, a feature x becomes:
const (
	// AsTheyAre is x, for a stimulus's own features.
	AsTheyAre Rescaling = "none"
	// AboutMean is (x - m) r/s + m, as in Cheng et al. 2023 and bdpy's normalize_feature.
	AboutMean Rescaling = "mean"
	// AboutZero is x r/s, as in Shen et al. 2019, whose s divides by n and not by n - 1.
	AboutZero Rescaling = "zero"
)

// Check refuses an unknown rescaling.
func (r Rescaling) Check() error {
	if known := []string{string(AboutMean), string(AboutZero), string(AsTheyAre)}; !slices.Contains(known, string(r)) {
		return suggest.Unknown("rescaling", string(r), known)
	}
	return nil
}

// Rescaled gives each sample the reference deviation. Shape is the layer's own, even if the features are flattened, or nil if it is not known.
func Rescaled(source ports.Features, shape []int, method Rescaling, reference float64) ports.Features {
	if method == AsTheyAre {
		return source
	}
	layout := source.Layout()
	shape = unflattened(layout, shape)
	return byRows{layout, func(ctx context.Context, sample int) ([]float32, error) {
		row, err := readRows(ctx, source, []int{sample})
		if err != nil {
			return nil, err
		}
		centre, deviation := 0.0, Deviation(row.Values, shape, 0)
		if method == AboutMean {
			centre, deviation = mean(row.Values), Deviation(row.Values, shape, 1)
		}
		if !(deviation > 0) {
			return nil, ports.BadInput("the features of sample %q do not vary, so they cannot be rescaled and hold no picture", Labels(layout)[sample])
		}
		for i, value := range row.Values {
			row.Values[i] = float32((float64(value)-centre)*reference/deviation + centre)
		}
		return row.Values, nil
	}}
}

func unflattened(layout ports.FeatureLayout, shape []int) []int {
	if layout.Units() != graph.Shape(shape).Size() {
		return layout.Shape
	}
	return shape
}

// Deviation is the standard deviation of one sample's units or, in a layer [C, H, W], the mean of
// its channels' deviations over space. The sums of squares are divided by n - lost.
func Deviation(values []float32, shape []int, lost int) float64 {
	places := len(values)
	if len(shape) == 3 && shape[1]*shape[2] > 1 {
		places = shape[1] * shape[2]
	}
	total := 0.0
	for channel := range slices.Chunk(values, places) {
		centre, squares := mean(channel), 0.0
		for _, value := range channel {
			squares += (float64(value) - centre) * (float64(value) - centre)
		}
		total += math.Sqrt(squares / float64(max(places-lost, 1)))
	}
	return total / float64(len(values)/places)
}

func mean[T float32 | float64](values []T) float64 {
	sum := 0.0
	for _, value := range values {
		sum += float64(value)
	}
	return sum / float64(len(values))
}

// Deviations gives each layer's reference deviation: the mean Deviation of pictures that are no
// stimuli. Of more than most pictures, it takes that many, spread evenly.
func Deviations(ctx context.Context, backbone *model.Model, layers []string, pictures features.Pictures, most int, progress ports.Progress) (map[string]float64, error) {
	shapes, err := features.Shapes(ctx, backbone, layers)
	if err != nil {
		return nil, err
	}
	indices := lists.Spread(len(pictures.Names), most)
	if len(indices) == 0 {
		return nil, ports.BadInput("reference deviations need at least one picture")
	}
	each := make([]float64, len(layers)*len(indices))
	if err := features.Extract(ctx, backbone, layers, Some(pictures, indices), progress, func(layer, picture int, values []float32) error {
		each[layer*len(indices)+picture] = Deviation(values, shapes[layer], 1)
		return nil
	}); err != nil {
		return nil, err
	}
	deviations := map[string]float64{}
	for i, layer := range layers {
		if deviations[layer] = mean(each[i*len(indices):][:len(indices)]); deviations[layer] == 0 {
			return nil, ports.BadInput("layer %s is dead: its units do not vary for any of %d pictures", layer, len(indices))
		}
	}
	return deviations, nil
}

// DeviationOf is a reference deviation as Deviations gives it, from features that are stored. Shape is as for Rescaled.
func DeviationOf(ctx context.Context, features ports.Features, shape ...int) (float64, error) {
	layout := features.Layout()
	var each []float64
	for _, sample := range lists.Spread(layout.Samples, referencePictures) {
		row, err := readRows(ctx, features, []int{sample})
		if err != nil {
			return 0, err
		}
		each = append(each, Deviation(row.Values, unflattened(layout, shape), 1))
	}
	return mean(each), nil
}
