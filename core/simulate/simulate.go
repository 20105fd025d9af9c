// Package simulate puts a model in the scanner: it shows it generated scenes and the illusion
// stimuli, and serves noisy voxels drawn from its layers as if they were files of brain data.
package simulate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// Pixels stands for the picture itself among an area's layers.
const Pixels = "pixels"

// SeesPositive is the subject who responds to each illusion as to its positive control.
const SeesPositive = "positive"

// Config describes simulated subjects. They differ only in their noise.
type Config struct {
	// Network is the subject. Areas that read only Pixels need none.
	Network study.Network `yaml:"network"`
	// With no Areas, nothing is simulated.
	Areas    []Area `yaml:"areas"`
	Subjects int    `yaml:"subjects" validate:"gte=1,lte=1000"`
	Sees     string `yaml:"sees" validate:"oneof=stimulus positive"`
	// Size is the side of the pictures. They fill the share Extent of the network's view, and grey the rest.
	Size   int     `yaml:"size" validate:"gte=16,lte=768"`
	Extent float64 `yaml:"extent" validate:"gte=0.25,lte=1"`
	// Voxels counts those of each area. Each averages one channel over a square, the share Field of the picture's side.
	Voxels int     `yaml:"voxels" validate:"gte=2,lte=100000"`
	Field  float64 `yaml:"field" validate:"gte=0,lte=1"`
	// Noise is a trial's standard deviation, over that of the area's signal for the training scenes.
	Noise float64 `yaml:"noise" validate:"gt=0"`
	// Training scenes are shown once. The Stimuli, or else all 38, and the test Scenes are shown Repeats times.
	Training int      `yaml:"training" validate:"gte=10,lte=100000"`
	Stimuli  []string `yaml:"stimuli,flow"`
	Scenes   int      `yaml:"scenes" validate:"gte=2,lte=1000"`
	Repeats  int      `yaml:"repeats" validate:"gte=1,lte=99"`
}

// Area is a simulated region, whose voxels are drawn from some layers in turn.
type Area struct {
	Name string `yaml:"name"`
	// With no Layers, its name is its layer.
	Layers []string `yaml:"layers,flow,omitempty"`
}

func (a Area) layers() []string {
	if len(a.Layers) == 0 {
		return []string{a.Name}
	}
	return a.Layers
}

// ReadsPixels reports whether some of its voxels are not the model's.
func (a Area) ReadsPixels() bool { return slices.Contains(a.layers(), Pixels) }

// Defaults holds the value of each key that a config leaves out.
func Defaults() Config {
	return Config{Subjects: 1, Sees: "stimulus", Size: 224, Extent: 1, Voxels: 2000, Field: 0.02, Noise: 0.5, Training: 2000, Scenes: 8, Repeats: 20}
}

// layers lists those of the network that any area reads.
func (c Config) layers() (names []string) {
	for _, area := range c.Areas {
		names = append(names, area.layers()...)
	}
	return slices.DeleteFunc(lists.Distinct(names), func(name string) bool { return name == Pixels })
}

// mostValues bounds the signal that is held, to 2 GB.
const mostValues = 1 << 29

// Check reports keys that are missing or that disagree.
func (c Config) Check() error {
	if err := c.Network.Check(); err != nil {
		return err
	}
	switch {
	case len(c.Areas) == 0:
		return ports.BadInput("areas must be given, such as [{name: early, layers: [conv1]}]")
	case len(c.layers()) > 0 && !c.Network.IsGiven():
		return ports.BadInput("the layer %s needs network.weights or network.observer, the model that is the subject", c.layers()[0])
	case len(c.layers()) == 0 && c.Network.IsGiven():
		return ports.BadInput("no area reads a layer of the network")
	case (c.Training+c.Scenes)*c.Voxels*len(c.Areas) > mostValues:
		return ports.BadInput("the scenes times the voxels of all areas must be at most %d", mostValues)
	}
	_, err := c.stimuli()
	return err
}

func (c Config) stimuli() (all []illusion.Stimulus, err error) {
	if len(c.Stimuli) == 0 {
		return illusion.All(), nil
	}
	for _, name := range c.Stimuli {
		s, err := illusion.Named(name)
		if err != nil {
			return nil, fmt.Errorf("stimuli: %w", err)
		}
		if slices.ContainsFunc(all, func(other illusion.Stimulus) bool { return other.Name == s.Name }) {
			return nil, ports.BadInput("stimuli: %s is there twice", name)
		}
		all = append(all, s)
	}
	return all, nil
}

// The locations of the two sets of pictures. A subject's brain data is below each.
const (
	trainingSet = "simulated/training"
	testSet     = "simulated/test"
)

// Into gives a study the simulation's subjects, areas and data.
func (c Config) Into(s study.Config) study.Config {
	s.Subjects, s.Areas = nil, nil
	for i := range c.Subjects {
		s.Subjects = append(s.Subjects, fmt.Sprint("simulated", i+1))
	}
	for _, area := range c.Areas {
		s.Areas = append(s.Areas, study.Area{Name: area.Name, Select: area.Name})
	}
	s.Training = []study.Part{{Brain: trainingSet + "/{subject}", Images: trainingSet}}
	s.Test = []study.Part{{Brain: testSet + "/{subject}", Images: testSet}}
	return s
}

// testPictures has the stimuli and then the scenes. Seen replaces each illusion by what the subject sees in it.
func (c Config) testPictures(seed uint64) (shown, seen features.Pictures, err error) {
	stimuli, err := c.stimuli()
	if err != nil {
		return shown, seen, err
	}
	scenes := Leaves("scene", c.Scenes, c.Size, seed)
	var names []string
	var drawn, perceived []picture.Picture
	for _, s := range stimuli {
		p := s.Draw(c.Size)
		names, drawn = append(names, s.Name), append(drawn, p)
		if c.Sees == SeesPositive && s.Role == illusion.Illusion {
			positive, missing := illusion.Named(s.Positive)
			p, err = positive.Draw(c.Size), cmp.Or(err, missing)
		}
		perceived = append(perceived, p)
	}
	withScenes := func(first []picture.Picture) features.Pictures {
		return features.Pictures{Names: slices.Concat(names, scenes.Names), Read: func(index int) (picture.Picture, error) {
			if index < len(first) {
				return first[index], nil
			}
			return scenes.Read(index - len(first))
		}}
	}
	return withScenes(drawn), withScenes(perceived), err
}

func randomFor(seed uint64, key ...any) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %v", seed, key))))
}
