package endstop

import "github.com/percept-vision/percept/sdk"

// variation disturbs the fixed filters in training, afresh for each picture, so that the classifier
// learns to read faint and broken contours. It draws no lines or stripes: all its noise is
// independent from place to place. Outside training it changes nothing.
type variation struct {
	model
	// hardened and adapted are 1 for the pictures that are made two-tone, and for those of them
	// that are seen with one orientation silenced.
	hardened, adapted *sdk.Node
}

func (m model) variation() variation {
	if !m.Training {
		return variation{model: m}
	}
	lot := m.between(0, 1)
	return variation{m, m.Scalar(0.6).Greater(lot), m.Scalar(0.5).Greater(lot)}
}

func (m model) between(low, high float64) *sdk.Node {
	return m.Uniform(m.Batch, 1, 1).Scale(high - low).Shift(low)
}

func (m model) chance(probability float64) *sdk.Node {
	return m.Scalar(probability).Greater(m.between(0, 1))
}

func choose(condition, then, otherwise *sdk.Node) *sdk.Node {
	return then.Mul(condition).Add(otherwise.Mul(condition.Complement()))
}

// harden thresholds a picture near half its brightness, with a smooth outline or a pixelated one.
func (v variation) harden(image *sdk.Node) *sdk.Node {
	if !v.Training {
		return image
	}
	light := v.pool(image, coarse, pixel)
	light = light.Add(light.Scale(-1).Max(1, 2))
	brightness := squared(light).Sum(1, 2).Div(light.Sum(1, 2).Shift(faint)).Shift(faint)
	excess := light.Div(brightness).Sub(v.between(0.42, 0.62))
	steepness := v.chance(0.7).Scale(100).Shift(2)
	return choose(v.hardened, v.enlarge(excess.Mul(steepness).Clamp(-1, 1)).Scale(4).Clamp(-0.5, 0.5), image)
}

// turn replaces one component of the prevailing orientation with a random one.
func (v variation) turn(component *sdk.Node) *sdk.Node {
	if !v.Training {
		return component
	}
	return choose(v.adapted, v.between(-1, 1), component)
}

// weaken silences the filters across that orientation, or nearly.
func (v variation) weaken(across *sdk.Node) *sdk.Node {
	if !v.Training {
		return across
	}
	return across.Mul(v.adapted.Mul(v.between(0.8, 1.3).Clamp(0, 1)).Complement())
}

// spike rounds responses at random to whole spikes, so that a weak contour becomes a few strong dots.
func (v variation) spike(along *sdk.Node) *sdk.Node {
	if !v.Training {
		return along
	}
	spike := along.Max(1, 2).Mul(v.between(0, 2)).Shift(faint)
	return choose(v.adapted, along.Div(spike).Add(v.Uniform(along.Shape...)).Floor().Mul(spike), along)
}

// shifted gives the grouping fields along one axis, moved and stretched a little.
func (v variation) shifted() *sdk.Node {
	cells := v.Size / cell
	centres := v.places(cells)
	if v.Training {
		centres = centres.Mul(v.between(0.96, 1.04)).Add(v.between(-cell, cell))
	}
	return v.fields(centres, cells, groupingField)
}

// clutter adds a few blobs to some contour maps.
func (v variation) clutter(contours *sdk.Node) *sdk.Node {
	if !v.Training {
		return contours
	}
	const share, strongest = 0.003, 6
	side := v.Size / coarse
	seeds := v.Uniform(v.Batch, side, side).Shift(share - 1).ReLU().Scale(strongest / share)
	return contours.Add(v.pool(seeds.Mul(v.chance(0.2)), cell, 7))
}
