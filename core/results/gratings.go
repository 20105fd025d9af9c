package results

// Gratings is the outcome of the abutting grating battery.
type Gratings struct {
	// Pictures is the number of test pictures drawn in each condition.
	Pictures int `json:"pictures"`
	// DarkFigures means that they are dark on a light ground.
	DarkFigures bool `json:"dark_figures,omitempty"`
	// ReadyMade means that the gratings were read from files. They have no moved form, so every
	// Moved and Difference is zero, and is left out of the JSON.
	ReadyMade bool `json:"ready_made,omitempty"`
	// Offset is where the lines of every Published score fall, if that was chosen or exported.
	Offset float64 `json:"offset,omitempty"`
	// Conditions are the published 24 or those chosen, by interval and then by direction.
	Conditions []Condition `json:"conditions"`
	// Published and Moved average the conditions. Every condition shows the same pictures, so the
	// intervals count each picture once.
	Published Estimate `json:"published"`
	Moved     Estimate `json:"moved,omitzero"`
	// Difference is Moved less Published, paired by picture.
	Difference Estimate `json:"difference,omitzero"`
	// Confusion and MovedConfusion add up the conditions.
	Confusion      Confusion `json:"confusion,omitempty"`
	MovedConfusion Confusion `json:"moved_confusion,omitempty"`
	// Series are further conditions, which are no part of the means above.
	Series []Series `json:"series,omitempty"`
	// Controls is nil unless the control battery was run.
	Controls *Controls `json:"controls,omitempty"`
	// Masks is nil if the figures were found by the published rule, which leaves no picture out.
	Masks *Masks `json:"masks,omitempty"`
	// Unfiltered is the same battery with the pictures whose masks the filter rejected put back. It
	// is nil unless the masks are Otsu's.
	Unfiltered *Gratings `json:"unfiltered,omitempty"`
	// Credits is set when the conditions carry others' figures.
	Credits *Credits `json:"credits,omitempty"`
}

// Condition is one spacing and direction of the lines.
type Condition struct {
	// Name is that of its folder when it is exported, such as "ag_i4_hor" or "ag_i6_ul_del20".
	Name string `json:"name"`
	// Interval is the first of the two, where they are mixed.
	Interval float64 `json:"interval"`
	// Direction is "hor", "ver", "ul", "ur" or an angle such as "a30". Any other look follows, as in "hor_w2".
	Direction string `json:"direction"`
	// Published has the lines where Fan and Zeng put them, and Moved has them one pixel on.
	Published Score `json:"published"`
	Moved     Score `json:"moved,omitzero"`
	// Paper is ICPNet's accuracy in its paper, and People is that of human observers. Either may be nil.
	Paper  *float64 `json:"paper,omitempty"`
	People *float64 `json:"people,omitempty"`
}

// Credits cites the sources of Condition.Paper and Condition.People.
type Credits struct {
	Paper  string `json:"paper"`
	People string `json:"people"`
}

// The names of series.
const (
	DeletedLines   = "deleted"
	MixedIntervals = "mixed"
)

// Series is a curve of accuracy over one factor.
type Series struct {
	Name string `json:"name"`
	// Title is for a heading, such as "Deleted lines at I = 6", and Factor for an axis.
	Title  string  `json:"title"`
	Factor string  `json:"factor"`
	Levels []Level `json:"levels"`
}

// Level is one value of a series' factor.
type Level struct {
	Value float64 `json:"value"`
	// Label is the value for readers, such as "20%" or "I=(10, 12), P=(0.7, 0.3)".
	Label string `json:"label"`
	// Conditions has one for each direction. The estimates are as in Gratings.
	Conditions []Condition `json:"conditions"`
	Published  Estimate    `json:"published"`
	Moved      Estimate    `json:"moved,omitzero"`
	Difference Estimate    `json:"difference,omitzero"`
}

// The sources of masks.
const (
	OtsuMasks   = "otsu"
	FolderMasks = "folder"
)

// Masks says where the figures came from, and which pictures had one.
type Masks struct {
	Source string `json:"source"`
	// Classes has every class that had pictures.
	Classes []Kept `json:"classes"`
}

// Kept counts a class's pictures, and those of them that passed the filter or had a mask.
type Kept struct {
	Class string `json:"class"`
	Kept  int    `json:"kept"`
	Total int    `json:"total"`
}
