package ports

import "context"

// The keys that BData files use by convention. Other formats offer their labels under the same keys.
const (
	StimulusKey = "stimulus_name"
	RunKey      = "Run"
)

// NoLabel is the label of a sample that has none.
const NoLabel = "n/a"

// Brain is brain activity: a row for each sample and a column for each voxel. Some columns may hold
// labels instead, so voxels are always found with Select. It is safe for concurrent use. If it is
// no Locator, only the number of an area's voxels is known.
type Brain interface {
	Samples() int
	// Keys names the labels that samples have, such as StimulusKey and RunKey. There may be none.
	Keys() []string
	// Labels gives each sample's label under a key. A number with no name is written in its shortest
	// form, such as "3" or "1.5", and a missing label is NoLabel. An unknown key is bad input.
	Labels(key string) ([]string, error)
	// Select returns the columns of a region, such as "ROI_V1 | ROI_V2", in rising order. An empty
	// selector means every voxel. An empty region is bad input.
	Select(selector string) ([]int, error)
	// Read fills into, [len(rows)][len(columns)], in the order asked for. Values are exact: take off the
	// mean before rounding to float32, which has steps of 0.001 near a scanner's 10,000. Ask for a few
	// hundred rows at a time. A NaN or an infinity among the values asked for is bad input.
	Read(ctx context.Context, rows, columns []int, into []float64) error
	Close() error
}

// Locator is a Brain that can say which voxels some of its columns are.
type Locator interface {
	Locate(columns []int) (Site, error)
}

// Site says which voxels an area has, as far as its file tells.
type Site struct {
	// Places count from 0 in the file's voxels, of which there are Among. Columns of labels do not count.
	Places []int `json:"places"`
	Among  int   `json:"among"`
	// Positions has each voxel's x, y and z, or is nil.
	Positions [][3]float32 `json:"positions,omitempty"`
}

// DecodingFiles opens and writes stored brain activity and features. A location is a path, which may
// go on to name a variable and its labels, as in "digits.mat:fmriTrn,labels=labelTrn".
type DecodingFiles interface {
	OpenBrain(ctx context.Context, location string) (Brain, error)
	OpenFeatures(ctx context.Context, location string) (Features, error)
	// CreateFeatures refuses a path that is taken.
	CreateFeatures(path string, layout FeatureLayout) (FeatureWriter, error)
}
