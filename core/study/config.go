// Package study runs decoding studies: for each subject, brain area and layer it fits a decoder,
// predicts held-out samples, and scores them beside what is achieved without brain data.
package study

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// Kind is that of a decoding study's config and results.
const Kind = "decoding"

// Placeholders stand in a part's paths for the data's path and for names.
const (
	DataPlaceholder    = "{data}"
	subjectPlaceholder = "{subject}"
	layerPlaceholder   = "{layer}"
)

// Trials says which test samples are predicted.
type Trials string

// Each trial by itself, or the mean of each stimulus's trials.
const (
	Single   Trials = "single"
	Averaged Trials = "averaged"
)

// Config describes one study. Its tags give each key's name and limits.
type Config struct {
	experiment.Header `yaml:",inline"`
	Data              Data     `yaml:"data"`
	Subjects          []string `yaml:"subjects,flow"`
	Training          []Part   `yaml:"training" validate:"dive"`
	// With no Test, the training data is cross-validated.
	Test            []Part            `yaml:"test" validate:"dive"`
	CrossValidation Folding           `yaml:"cross_validation"`
	Areas           []Area            `yaml:"areas"`
	Layers          []Layer           `yaml:"layers" validate:"dive"`
	Network         Network           `yaml:"network"`
	Decoder         experiment.Plugin `yaml:"decoder"`
	Tuning          Tuning            `yaml:"tuning"`
	Evaluation      Evaluation        `yaml:"evaluation"`
	Save            Save              `yaml:"save"`
	// Execution is as in experiment.Config.
	experiment.Execution `yaml:",inline"`
	// AsPaths is as in experiment.Config.
	AsPaths map[string]string `yaml:"-"`
}

// Data is the file or folder that DataPlaceholder stands for.
type Data struct {
	Path string `yaml:"path" path:"true"`
	// URL is fetched if there is no Path.
	URL    string `yaml:"url"`
	SHA256 string `yaml:"sha256"`
	Credit string `yaml:"credit"`
}

// Part is one file of a subject's brain data, with the features of what was shown.
type Part struct {
	Brain string `yaml:"brain" path:"true"`
	// First takes only so many samples, unless it is 0.
	First int `yaml:"first,omitempty" validate:"gte=0"`
	// Either Features are read, or the network extracts them from Images.
	Features string `yaml:"features,omitempty" path:"true"`
	Images   string `yaml:"images,omitempty" path:"true"`
	// Labels, Runs and Classes are keys of the brain data.
	Labels  string `yaml:"labels,omitempty"`
	Runs    string `yaml:"runs,omitempty"`
	Classes string `yaml:"classes,omitempty"`
	// Only and Except name subjects.
	Only   []string `yaml:"only,flow,omitempty"`
	Except []string `yaml:"except,flow,omitempty"`
}

func (p Part) serves(subject string) bool {
	return (len(p.Only) == 0 || slices.Contains(p.Only, subject)) && !slices.Contains(p.Except, subject)
}

// Area is a region of the brain. With no Select, its name is its selector.
type Area struct {
	Name   string `yaml:"name"`
	Select string `yaml:"select,omitempty"`
}

// everyVoxel is the name of an area that needs no selector.
const everyVoxel = "all"

func (a Area) selector() string {
	if a.Name == everyVoxel {
		return a.Select
	}
	return cmp.Or(a.Select, a.Name)
}

// Layer is a set of units to predict.
type Layer struct {
	Name string `yaml:"name"`
	// Picture is [height, width] or [3, height, width], if the units are pixels.
	Picture []int `yaml:"picture,flow,omitempty" validate:"dive,gt=0,lte=16384"`
	// ColumnMajor pictures are flattened as MATLAB does it.
	ColumnMajor bool `yaml:"column_major,omitempty"`
}

// RandomWeights stands for a backbone's weights before any training, as the seed draws them.
const RandomWeights = "random"

// Network extracts features from images.
type Network struct {
	Weights  string            `yaml:"weights" path:"true"`
	Backbone experiment.Plugin `yaml:"backbone"`
	// Observer takes the place of all the other keys.
	Observer experiment.ObserverConfig `yaml:"observer,omitempty" help:"a model that a plugin runs, such as a PyTorch script, in place of backbone and weights"`
	// Mean and Deviation are those of the input, for weights that do not state them.
	Mean      []float64 `yaml:"mean,flow"`
	Deviation []float64 `yaml:"deviation,flow" validate:"dive,gt=0"`
}

// Folding says how samples are dealt into folds.
type Folding struct {
	Folds int    `yaml:"folds" validate:"gte=2"`
	By    string `yaml:"by" validate:"oneof=stimulus run"`
}

// Tuning chooses the decoder's options within the training data.
type Tuning struct {
	// Grid has the candidates for each option.
	Grid  crossval.Grid `yaml:"grid,flow"`
	Folds int           `yaml:"folds" validate:"gte=2"`
	By    string        `yaml:"by" validate:"oneof=stimulus run"`
}

// Evaluation says what is scored.
type Evaluation struct {
	Trials   []Trials `yaml:"trials,flow" validate:"dive,oneof=single averaged"`
	Shuffles int      `yaml:"shuffles" validate:"gte=1,lte=1000"`
	// AllowOverlap lets a stimulus be in both the training and the test data.
	AllowOverlap bool `yaml:"allow_overlap"`
	// AllowUnscored lets test stimuli lack features. They are decoded, and not scored.
	AllowUnscored bool `yaml:"allow_unscored"`
}

// Save says which of the large outputs are kept.
type Save struct {
	Decoders bool `yaml:"decoders"`
	Features bool `yaml:"features"`
}

// Defaults holds the value of each key that a config leaves out.
func Defaults() Config {
	return Config{
		Header:   experiment.DefaultHeader(Kind),
		Subjects: []string{"S1"}, Areas: []Area{{Name: everyVoxel}}, Layers: []Layer{{Name: "features"}},
		CrossValidation: Folding{Folds: 10, By: crossval.ByStimulus},
		Decoder:         experiment.Plugin{Name: "ridge"},
		Tuning:          Tuning{Folds: 5, By: crossval.ByStimulus},
		Evaluation:      Evaluation{Trials: []Trials{Single, Averaged}, Shuffles: 1},
		Save:            Save{Decoders: true, Features: true},
	}
}

// crossValidates is true if there is no separate test data.
func (c Config) crossValidates() bool { return len(c.Test) == 0 }

// LayerNames are in the order of Layers.
func (c Config) LayerNames() (names []string) {
	for _, layer := range c.Layers {
		names = append(names, layer.Name)
	}
	return names
}

func (c Config) areaNames() (names []string) {
	for _, area := range c.Areas {
		names = append(names, area.Name)
	}
	return names
}

// InData fills in the data's path.
func (c Config) InData(path string) string {
	return strings.ReplaceAll(path, DataPlaceholder, c.Data.Path)
}

// locate fills in a path's placeholders.
func (c Config) locate(path, subject, layer string) string {
	return strings.NewReplacer(DataPlaceholder, c.Data.Path, subjectPlaceholder, subject, layerPlaceholder, layer).Replace(path)
}

// partName is how errors speak of a part.
func partName(section string, index int) string { return fmt.Sprintf("%s, part %d", section, index+1) }

type rule struct {
	broken  bool
	message string
}

func firstBroken(rules ...rule) error {
	if at := slices.IndexFunc(rules, func(r rule) bool { return r.broken }); at >= 0 {
		return ports.BadInput("%s", rules[at].message)
	}
	return nil
}

var sha256Digits = regexp.MustCompile(`^[0-9a-fA-F]{64}$`)

// Check reports keys that are missing or that disagree. Their own limits are in the tags.
func (c Config) Check() error {
	hasImages := slices.ContainsFunc(slices.Concat(c.Training, c.Test), func(p Part) bool { return p.Images != "" })
	return cmp.Or(
		c.Network.Check(),
		firstBroken(
			rule{len(c.Training) == 0, "training must be given, such as {brain: x.npy, features: y.npy}"},
			rule{c.Data.URL != "" && c.Data.SHA256 == "", "data.url needs data.sha256, by which the file is checked"},
			rule{c.Data.SHA256 != "" && !sha256Digits.MatchString(c.Data.SHA256), "data.sha256 must be 64 hexadecimal digits"},
			rule{!c.crossValidates() && c.CrossValidation != Defaults().CrossValidation, "cross_validation is only for a study with no test data"},
			rule{c.crossValidates() && c.Evaluation.AllowUnscored, "evaluation.allow_unscored is only for a study with test data"},
			rule{len(c.Tuning.Grid) == 0 && (c.Tuning.Folds != Defaults().Tuning.Folds || c.Tuning.By != Defaults().Tuning.By), "tuning needs tuning.grid, such as {alpha: [10, 100, 1000]}"},
			rule{len(c.Evaluation.Trials) == 0, "evaluation.trials needs single, averaged or both"},
			rule{hasImages && !c.Network.IsGiven(), "images need network.weights or network.observer, by which their features are extracted"},
			rule{!hasImages && c.Network.IsGiven(), "network is only for parts that have images"},
		),
		CheckNames("subjects", c.Subjects), CheckNames("areas", c.areaNames()), CheckNames("layers", c.LayerNames()),
		c.checkParts("training", c.Training), c.checkParts("test", c.Test), c.checkPictures(),
	)
}

// A name is also a folder's.
var folderName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]{0,49}$`)

// CheckNames refuses names that cannot be those of folders side by side.
func CheckNames(key string, names []string) error {
	if len(names) == 0 {
		return ports.BadInput("%s is empty", key)
	}
	taken := map[string]bool{}
	for _, name := range names {
		if !folderName.MatchString(name) {
			return ports.BadInput("%s: %.60q cannot be a name, which has 1 to 50 letters, digits and . + - _", key, name)
		}
		if taken[strings.ToLower(name)] {
			return ports.BadInput("%s: %s is there twice", key, name)
		}
		taken[strings.ToLower(name)] = true
	}
	return nil
}

func (c Config) checkParts(section string, parts []Part) error {
	for i, p := range parts {
		served := slices.DeleteFunc(slices.Clone(c.Subjects), func(subject string) bool { return !p.serves(subject) })
		if err := firstBroken(
			rule{p.Brain == "", "brain must be given"},
			rule{(p.Features == "") == (p.Images == ""), "give either features or images"},
			rule{len(served) > 1 && !strings.Contains(p.Brain, subjectPlaceholder), "all the subjects would have one brain: put {subject} in its path, or name one subject under only"},
			rule{len(c.Layers) > 1 && p.Features != "" && !strings.Contains(p.Features, layerPlaceholder), "all the layers would have the same features: put {layer} in their path"},
			rule{c.Data.Path+c.Data.URL == "" && strings.Contains(p.Brain+p.Features+p.Images, DataPlaceholder), "{data} stands for data.path, which is not given: add --set data.path=PATH"},
			rule{(p.Classes == "") != (c.Training[0].Classes == ""), "classes must be given in every part, or in none"},
		); err != nil {
			return fmt.Errorf("%s: %w", partName(section, i), err)
		}
	}
	for _, subject := range c.Subjects {
		if len(parts) > 0 && !slices.ContainsFunc(parts, func(p Part) bool { return p.serves(subject) }) {
			return ports.BadInput("%s has no part for the subject %s", section, subject)
		}
	}
	return nil
}

func (c Config) checkPictures() error {
	for _, layer := range c.Layers {
		if rank := len(layer.Picture); rank != 2 && (rank != 3 || layer.Picture[0] != 3) && (rank != 0 || layer.ColumnMajor) {
			return ports.BadInput("layers: the picture of %s must be [height, width] or [3, height, width]", layer.Name)
		}
	}
	return nil
}
