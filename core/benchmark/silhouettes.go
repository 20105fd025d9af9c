package benchmark

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// ImageNetClasses is how many classes an ImageNet model has.
const ImageNetClasses = 1000

// categories holds the 16 categories of Geirhos et al. (2019), each with the ImageNet
// classes that are its members.
var categories = map[string][]int{
	"airplane": {404},
	"bear":     run(294, 297),
	"bicycle":  {444, 671},
	"bird":     slices.Concat([]int{8}, run(10, 16), run(18, 20), run(22, 24), run(80, 83), run(87, 96), run(98, 100), run(127, 133), run(135, 145)),
	"boat":     {472, 554, 625, 814, 914},
	"bottle":   {440, 720, 737, 898, 899, 901, 907},
	"car":      {436, 511, 817},
	"cat":      run(281, 286),
	"chair":    {423, 559, 765, 857},
	"clock":    {409, 530, 892},
	"dog": slices.Concat(run(152, 191), run(193, 203), run(205, 226), run(228, 241), run(243, 250), run(252, 257),
		[]int{259}, run(261, 263), run(265, 268)),
	"elephant": {385, 386},
	"keyboard": {508, 878},
	"knife":    {499},
	"oven":     {766},
	"truck":    {555, 569, 656, 675, 717, 734, 864, 867},
}

var categoryNames = slices.Sorted(maps.Keys(categories))

func run(first, last int) (classes []int) {
	for class := first; class <= last; class++ {
		classes = append(classes, class)
	}
	return classes
}

// Categories names the 16 classes of the silhouettes.
func Categories() []string { return slices.Clone(categoryNames) }

// ByCategory makes an ImageNet model answer in the 16 categories. A category's logit is the
// logarithm of its members' mean softmax probability, up to a constant. If inverted is set, the
// model is shown the negative of everything.
func ByCategory(imageNet ports.Observer, inverted bool) ports.Observer {
	return byCategory{imageNet, inverted}
}

type byCategory struct {
	ports.Observer
	inverted bool
}

func (byCategory) Classes() []string { return categoryNames }

func (o byCategory) Observe(ctx context.Context, pictures []picture.Picture, _ ...string) (map[string]ports.Array, error) {
	shown := make([]picture.Picture, len(pictures))
	for i, p := range pictures {
		shown[i] = o.shown(p)
	}
	responses, err := respond(ctx, o.Observer, shown, false)
	logits := ports.Array{Shape: []int{len(pictures), len(categories)}}
	for _, response := range responses {
		logits.Values = append(logits.Values, pool(response.Logits)...)
	}
	return map[string]ports.Array{ports.OutputLogits: logits}, err
}

func (o byCategory) ObserveFigures(ctx context.Context, sources []picture.Picture, textures []ports.Textures, note ports.FigureNote) error {
	shown := make([]ports.Textures, len(textures))
	for i, pair := range textures {
		shown[i] = ports.Textures{Inside: o.shown(pair.Inside), Outside: o.shown(pair.Outside)}
	}
	return observeFigures(ctx, o.Observer, sources, shown, func(source, pair int, logits []float32) error { return note(source, pair, pool(logits)) })
}

func (o byCategory) shown(p picture.Picture) picture.Picture {
	if o.inverted {
		return p.Invert()
	}
	return p
}

func pool(logits []float32) []float32 {
	pooled := make([]float32, len(categoryNames))
	for i, name := range categoryNames {
		var members []float32
		for _, member := range categories[name] {
			members = append(members, logits[member])
		}
		peak, sum := sumExp(members)
		pooled[i] = float32(peak + math.Log(sum/float64(len(members))))
	}
	return pooled
}
