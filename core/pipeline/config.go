package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/simulate"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Kind is that of a reconstruction study's config and results.
const Kind = "reconstruction"

// DeadLeaves is the name of the data set that is generated.
const DeadLeaves = "dead-leaves"

// Config is a decoding study, and what turns its features into pictures and findings.
type Config struct {
	study.Config `yaml:",inline"`
	// Simulation takes the place of the subjects, their areas and their data.
	Simulation      simulate.Config `yaml:"simulation"`
	NetworkTraining NetworkTraining `yaml:"network_training"`
	// ColumnMajor is for images that are arrays, whose pictures are flattened as MATLAB does it.
	ColumnMajor bool            `yaml:"column_major"`
	Likeness    likeness.Config `yaml:"likeness"`
	// Generators are by label.
	Generators map[string]Generator `yaml:"generators" validate:"dive"`
	Rescale    Rescale              `yaml:"rescale"`
	// Stimuli has pictures for the report, if the parts give features and not images.
	Stimuli      string `yaml:"stimuli" path:"true"`
	Tests        Tests  `yaml:"tests"`
	KeepPictures bool   `yaml:"keep_pictures"`
}

// Generator is a plugin, with weights from a Checkpoint, from Training, from the generator whose label is Prior, or none.
type Generator struct {
	Name    string        `yaml:"name"`
	Options ports.Options `yaml:"options"`
	// With no Layers, it reads all that are decoded.
	Layers     []string `yaml:"layers,flow,omitempty"`
	Checkpoint string   `yaml:"checkpoint,omitempty" path:"true"`
	Training   Training `yaml:"training,omitempty"`
	Prior      string   `yaml:"prior,omitempty"`
}

// Training names the pictures from which a generator learns: a data set, or a folder.
type Training struct {
	Data   string `yaml:"data,omitempty"`
	Folder string `yaml:"folder,omitempty" path:"true"`
	// Pictures takes only so many, unless it is 0.
	Pictures int `yaml:"pictures,omitempty" validate:"gte=0,lte=10000000"`
	// Exclude is left out by content, as the test images always are.
	Exclude []string `yaml:"exclude,flow,omitempty" path:"true"`
}

func (t Training) isGiven() bool { return t.Data+t.Folder != "" }

func (t Training) words() string {
	if t.Data == NetworkData {
		return "the network's training set"
	}
	return cmp.Or(t.Data, "a folder")
}

// Rescale gives decoded features the spread of true ones. The reference is the File's, or else the
// generator's own, or else that of the decoder's training features.
type Rescale struct {
	Method reconstruct.Rescaling `yaml:"method" validate:"oneof=mean zero none"`
	File   string                `yaml:"file" path:"true"`
	// Names are the layers' in the file, if they are others there.
	Names []string `yaml:"names,flow"`
}

// Tests are as in findings.Options.
type Tests struct {
	Permutations int     `yaml:"permutations" validate:"gte=1,lte=10000000"`
	Level        float64 `yaml:"level" validate:"gt=0,lt=1"`
}

// Defaults holds the value of each key that a config leaves out.
func Defaults() Config {
	tests := findings.DefaultOptions()
	c := Config{
		Config: study.Defaults(), Simulation: simulate.Defaults(), Rescale: Rescale{Method: reconstruct.AboutMean},
		Tests: Tests{tests.Permutations, tests.Level}, KeepPictures: true, NetworkTraining: networkDefaults(), Likeness: likeness.Defaults(),
	}
	c.Kind, c.Evaluation.Trials = Kind, []study.Trials{study.Single}
	return c
}

// IsSimulated reports whether there is no real brain data.
func (c Config) IsSimulated() bool { return len(c.Simulation.Areas) > 0 }

// decoding is the study that runs first. The network is its own only if it has images to show it.
func (c Config) decoding() study.Config {
	s := c.Config
	if c.IsSimulated() {
		s = c.Simulation.Into(s)
	}
	if !slices.ContainsFunc(slices.Concat(s.Training, s.Test), func(p study.Part) bool { return p.Images != "" }) {
		s.Network = study.Network{}
	}
	return s
}

func (c Config) labels() []string { return slices.Sorted(maps.Keys(c.Generators)) }

// Check reports keys that are missing or that disagree.
func (c Config) Check() error {
	if c.Network.Observer.IsGiven() {
		return ports.BadInput("network.observer gives no gradients, so generators cannot invert it: give network.weights. " +
			"An observer can be the network of a decoding study, or the subject of a simulation")
	}
	if err := cmp.Or(c.checkSimulation(), c.decoding().Check(), study.CheckNames("generators", c.labels()), c.checkNetworkTraining(), c.checkLikeness()); err != nil {
		return err
	}
	switch names := len(c.Rescale.Names); {
	case slices.ContainsFunc(c.decoding().Areas, func(a study.Area) bool { return a.Name == string(Noise) || a.Name == string(Shuffled) }):
		return ports.BadInput("areas: %s and %s are the names of baselines", Noise, Shuffled)
	case names > 0 && (c.Rescale.File == "" || names != len(c.Layers)):
		return ports.BadInput("rescale.names needs rescale.file, and one name for each layer")
	case c.Rescale.File != "" && c.Rescale.Method == reconstruct.AsTheyAre:
		return ports.BadInput("rescale.file is not for the method none")
	}
	for _, label := range c.labels() {
		if err := c.checkGenerator(c.Generators[label]); err != nil {
			return fmt.Errorf("generators.%s: %w", label, err)
		}
	}
	return nil
}

func (c Config) checkSimulation() error {
	given, defaults := c.Simulation, simulate.Defaults()
	// A resolved config has empty lists where the defaults have none.
	if fmt.Sprint(given) == fmt.Sprint(defaults) {
		return nil
	}
	if err := given.Check(); err != nil {
		return fmt.Errorf("simulation: %w", err)
	}
	if plain := study.Defaults(); len(c.Training)+len(c.Test) > 0 || !slices.Equal(c.Subjects, plain.Subjects) || !reflect.DeepEqual(c.Areas, plain.Areas) || c.Stimuli != "" {
		return ports.BadInput("a simulation has its own subjects, areas, stimuli, training and test data: leave those keys out")
	}
	if c.Network.Weights == "" {
		return ports.BadInput("a simulation needs network.weights, the model whose features are decoded")
	}
	return nil
}

func (c Config) checkGenerator(g Generator) error {
	layers, err := c.layersOf(g)
	prior, hasPrior := c.Generators[g.Prior]
	switch {
	case err != nil:
		return err
	case g.Training.isGiven() && g.Checkpoint+g.Prior != "" || g.Checkpoint != "" && g.Prior != "":
		return ports.BadInput("give at most one of checkpoint, training and prior")
	case g.Training.Data != "" && g.Training.Folder != "" || !g.Training.isGiven() && g.Training.Pictures+len(g.Training.Exclude) > 0:
		return ports.BadInput("training needs either data or folder")
	case g.Training.isGiven() && len(layers) != 1:
		return ports.BadInput("it is trained on one layer: name it under layers")
	case g.Checkpoint == "" && c.Network.Weights == "":
		return ports.BadInput("it needs a checkpoint, or network.weights, the model whose features it inverts")
	case g.Prior != "" && !hasPrior:
		return fmt.Errorf("prior: %w", suggest.Unknown("generator", g.Prior, c.labels()))
	case g.Prior != "" && prior.Checkpoint == "" && !prior.Training.isGiven():
		return ports.BadInput("its prior %s has no weights of its own", g.Prior)
	}
	return nil
}

// layersOf gives the places of a generator's layers among those that are decoded.
func (c Config) layersOf(g Generator) (places []int, err error) {
	known := c.LayerNames()
	if len(g.Layers) == 0 {
		g.Layers = known
	}
	for _, name := range g.Layers {
		if places = append(places, slices.Index(known, name)); !slices.Contains(known, name) {
			return nil, suggest.Unknown("decoded layer", name, known)
		}
	}
	return places, nil
}

// DataSets names those that the study learns from, which may have to be downloaded.
func (c Config) DataSets() []string {
	names := []string{c.NetworkTraining.Data}
	for _, label := range c.labels() {
		names = append(names, c.Generators[label].Training.Data)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == DeadLeaves || name == NetworkData })
}
