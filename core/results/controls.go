package results

import "fmt"

// Controls is the outcome of the control battery. A part that was not run is empty.
type Controls struct {
	// Pictures is the number in each condition. They are among those of the gratings.
	Pictures int      `json:"pictures"`
	Offsets  *Offsets `json:"offsets,omitempty"`
	Curves   *Curves  `json:"curves,omitempty"`
	// Weakening varies what weakens the illusion in people. It has no target, and is in no mean.
	Weakening []Curve   `json:"weakening,omitempty"`
	Kanizsa   []Contour `json:"kanizsa,omitempty"`
	// NoKanizsa says why those figures were not shown, if they were asked for.
	NoKanizsa string `json:"no_kanizsa,omitempty"`
}

// Factors has the one-factor curves, if they were run.
func (c Controls) Factors() []Curve {
	if c.Curves == nil {
		return nil
	}
	return c.Curves.Factors
}

// Trial is one condition at one offset.
type Trial struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Score
}

// Place names the condition and its offset.
func (t Trial) Place() string { return fmt.Sprintf("%s at offset %d", t.Name, t.Offset) }

// Offsets is the conditions at every whole offset.
type Offsets struct {
	// Mean averages each condition's offsets, and then the conditions.
	Mean Estimate `json:"mean"`
	// Worst averages the conditions at their worst offsets, and Lowest is the worst of those. Both are
	// chosen by their scores, so chance alone puts them below the mean.
	Worst      Estimate   `json:"worst"`
	Lowest     Trial      `json:"lowest"`
	Dependence Dependence `json:"dependence"`
	Conditions []Sweep    `json:"conditions"`
}

// Sweep is one condition at every offset.
type Sweep struct {
	Name      string   `json:"name"`
	Interval  float64  `json:"interval"`
	Direction string   `json:"direction"`
	Mean      Estimate `json:"mean"`
	Worst     Trial    `json:"worst"`
	// Scores has one for each offset, from 0.
	Scores []Score `json:"scores"`
}

// Dependence is how much better a condition's best offset is than its worst. The two are chosen on
// half of the pictures and scored on the other half, so chance alone gives 0 on average. All its
// intervals hold together with 95% confidence.
type Dependence struct {
	// Spread averages the conditions. Largest is that of Condition, whose lower bound is the highest.
	Spread    Estimate `json:"spread"`
	Largest   Estimate `json:"largest"`
	Condition string   `json:"condition"`
	// Detected means that either is beyond sampling error, and Matters that it is also not trivial.
	Detected bool   `json:"detected"`
	Matters  bool   `json:"matters"`
	Sentence string `json:"sentence"`
}

// Curves vary one factor at a time.
type Curves struct {
	// Conditions counts those of all the curves, each once. Mean averages them, and Lowest is the worst.
	Conditions int      `json:"conditions"`
	Mean       Estimate `json:"mean"`
	Lowest     Trial    `json:"lowest"`
	Factors    []Curve  `json:"factors"`
}

// Curve is the accuracy over one factor, at offset 0. Its words are those of a Series.
type Curve struct {
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Factor string  `json:"factor"`
	Points []Point `json:"points"`
}

// Point is one value of a curve's factor.
type Point struct {
	Value float64 `json:"value"`
	Label string  `json:"label"`
	// Mean averages the conditions, of which there is one for each direction, and Worst is the lowest.
	Mean       Estimate `json:"mean"`
	Worst      Trial    `json:"worst"`
	Conditions []Trial  `json:"conditions"`
}

// Contour is a model's response to a Kanizsa figure.
type Contour struct {
	// Name is that of the figure's file, such as "square-illusory".
	Name string `json:"name"`
	// Strength is the mean of the edge map, from 0 to 1, midway along the sides.
	Strength float64 `json:"strength"`
}
