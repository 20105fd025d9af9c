package endstop

import "github.com/percept-vision/percept/sdk"

// The deviations of the fields.
const (
	orientationField = 10
	groupingField    = 3
	surroundField    = 20
	contrastField    = 40
)

// faint is far below the response to a step of one grey level.
const faint = 1e-5

// contours draws real and illusory edges alike, at about 1 where they are strong.
//
// A uniform grating drives the filters that lie across its lines everywhere, and their surround
// silences them. The filters along its lines answer only where a line ends.
func (m model) contours(image *sdk.Node) *sdk.Node {
	vary := m.variation()
	along, across, coherence := m.orient(vary.harden(image), vary)
	level := m.pool(across, cell, 7)
	grating := m.grating(level, coherence)

	down, right := vary.shifted(), vary.shifted()
	group := func(plane *sdk.Node) *sdk.Node { return down.MatMul(plane).MatMulT(right) }
	// Curved or noisy lines drive the filters along them a little everywhere.
	ends := group(vary.spike(along))
	ends = ends.Sub(m.floor(ends).Mul(grating)).ReLU()
	edges := group(vary.weaken(across.Mul(grating.Complement())))
	m.Layer("ends", asImage(ends))
	m.Layer("edges", asImage(edges))
	return vary.clutter(m.normalise(length(ends, edges), level.Mul(grating)))
}

// orient gives the rectified and pooled responses of two filters at each place: along the lines
// that prevail around it, and across them. Coherence is 1 where those lines are parallel.
func (m model) orient(image *sdk.Node, vary variation) (along, across, coherence *sdk.Node) {
	// A filter at any angle θ is steered from two (Freeman and Adelson 1991): twice its squared
	// response is energy + even cos 2θ + odd sin 2θ. So three planes pool all orientations.
	dx, dy := m.slopes(image)
	energy, even, odd := squared(dx).Add(squared(dy)), squared(dx).Sub(squared(dy)), dx.Mul(dy).Scale(2)
	around := func(plane *sdk.Node) *sdk.Node { return m.pool(plane, coarse, orientationField) }
	cos, sin := vary.turn(m.enlarge(around(even))), vary.turn(m.enlarge(around(odd)))
	tuning := even.Mul(cos).Add(odd.Mul(sin)).Div(length(cos, sin))
	rectified := func(square *sdk.Node) *sdk.Node { return m.pool(square.ReLU().Sqrt(), cell, cell/2) }
	coherence = length(around(even), around(odd)).Div(around(energy).Shift(faint * faint))
	return rectified(energy.Sub(tuning)), rectified(energy.Add(tuning)), m.pool(coherence, cell, orientationField)
}

// grating is 1 where lines of one orientation fill the surround, and 0 beside a lone edge.
func (m model) grating(level, coherence *sdk.Node) *sdk.Node {
	const full = 0.55
	evenness := m.floor(level).Div(m.pool(level, cell, surroundField).Shift(faint))
	return squared(squared(evenness.Mul(coherence).Scale(1/full))).Clamp(0, 1)
}

// floor is the geometric mean of the surround, which is near 0 unless all of it responds.
func (m model) floor(plane *sdk.Node) *sdk.Node {
	return m.pool(plane.Shift(faint).Log(), cell, surroundField).Exp()
}

// normalise divides by the strength of the contours nearby. Where there are none, a share of what
// was suppressed keeps its remains from being magnified.
func (m model) normalise(contours, suppressed *sdk.Node) *sdk.Node {
	nearby := func(plane *sdk.Node) *sdk.Node { return m.pool(plane, cell, contrastField) }
	strength := nearby(squared(squared(contours))).Div(nearby(squared(contours)).Shift(faint * faint)).Sqrt()
	return contours.Div(strength.Add(suppressed.Scale(0.05)).Shift(100 * faint))
}
