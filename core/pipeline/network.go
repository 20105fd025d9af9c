package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// NetworkData names, as a generator's data, the pictures of NetworkTraining.
const NetworkData = "network"

// NetworkTraining teaches the network the classes of a data set, by AdamW on a one-cycle schedule.
type NetworkTraining struct {
	Training `yaml:",inline"`
	Epochs   int     `yaml:"epochs" validate:"gte=1,lte=1000000"`
	Batch    int     `yaml:"batch" validate:"gte=1,lte=65536"`
	Rate     float64 `yaml:"rate" validate:"gt=0"`
}

func networkDefaults() NetworkTraining { return NetworkTraining{Epochs: 1, Batch: 64, Rate: 4e-3} }

func (c Config) checkNetworkTraining() error {
	t := c.NetworkTraining
	if t.isGiven() && (c.Network.Weights != study.RandomWeights || c.Network.Backbone.Name == "") {
		return ports.BadInput("network_training starts from random weights: set network.weights to %s, and give network.backbone.name", study.RandomWeights)
	}
	borrows := slices.ContainsFunc(c.labels(), func(label string) bool { return c.Generators[label].Training.Data == NetworkData })
	if !t.isGiven() && (borrows || fmt.Sprint(t) != fmt.Sprint(networkDefaults())) {
		return ports.BadInput("network_training needs data or folder")
	}
	return nil
}

// everyImage has the pictures of all the training and test stimuli that the config names.
func (p *Pipeline) everyImage(ctx context.Context) (features.Pictures, error) {
	c, sets := p.config, []features.Pictures{}
	for _, location := range slices.Concat(c.ImageLocations(), []string{c.InData(c.Stimuli)}) {
		if location == "" {
			continue
		}
		pictures, _, err := p.openImages(ctx, location)
		if err != nil {
			return pictures, err
		}
		sets = append(sets, pictures)
	}
	return features.Join(sets...), nil
}

// excluded is what some training names, and every stimulus if it is to see none.
func (p *Pipeline) excluded(ctx context.Context, t Training, seesNoStimulus bool) (features.Pictures, error) {
	var locations []string
	for _, location := range t.Exclude {
		locations = append(locations, p.config.InData(location))
	}
	named, err := p.lab.Excluded(ctx, locations)
	if err != nil || !seesNoStimulus {
		return named, err
	}
	stimuli, err := p.everyImage(ctx)
	return features.Join(named, stimuli), err
}

// trainNetwork never shows the network a stimulus. In a check, it stops before the first step.
func (p *Pipeline) trainNetwork(ctx context.Context) error {
	t := p.config.NetworkTraining
	data, err := p.lab.Labelled(ctx, t.Data, p.config.InData(t.Folder))
	if err != nil {
		return err
	}
	unwanted, err := p.excluded(ctx, t.Training, true)
	if err != nil {
		return err
	}
	given := subset.First(data.Train, t.Pictures)
	kept, _, err := reconstruct.Unlike(ctx, features.FromDataset(given), unwanted)
	if err != nil {
		return err
	}
	if len(kept) == 0 || len(given.Classes()) < 2 {
		return ports.BadInput("a classifier needs pictures of two classes or more that are no stimuli")
	}
	spec := p.config.Network.Spec()
	spec.Classes = given.Classes()
	if p.network, err = model.New(ctx, p.lab.Compute, p.lab.Plugins, spec); err != nil {
		return err
	}
	p.closers = append(p.closers, p.network.Close)
	lessons := subset.Of(given, kept)
	p.networkPictures = features.FromDataset(lessons)
	p.note("The network, %s, is trained in this run to tell the %d classes of %s apart, on %d pictures. %d others are left out as equal to a stimulus or to an excluded picture. "+onlyEqualPictures,
		spec.Backbone, len(spec.Classes), data.Name, len(kept), given.Len()-len(kept))
	if err := p.network.Initialise(p.config.Seed); err != nil || p.lab.IsCheck {
		return err
	}
	if err := reconstruct.PinPictures(ctx, p.archive, "training pictures of the network", p.networkPictures, p.lab.Progress); err != nil || p.lab.IsFinished {
		return err
	}
	return p.teach(ctx, lessons)
}

// teach goes on from the last save, and only loads the weights once they are trained.
func (p *Pipeline) teach(ctx context.Context, lessons ports.Dataset) error {
	loss, err := p.lab.Plugins.Loss(ctx, experiment.CrossEntropy)
	if err != nil {
		return err
	}
	t, settings := p.config.NetworkTraining, experiment.Defaults().Training
	settings.Epochs, settings.Batch, settings.Optimizer.Rate, settings.Schedule.Name = t.Epochs, t.Batch, t.Rate, train.OneCycle
	session := train.Session{
		Settings: settings, Seed: p.config.Seed, Model: p.network, Data: lessons, Losses: []train.Loss{{Name: experiment.CrossEntropy, Plugin: loss, Weight: 1}},
		Parts: resume.Under(p.archive, "network"), Scalars: p.archive,
	}
	defer session.Close()
	if _, err := session.Open(ctx); err != nil {
		return err
	}
	_, err = session.Run(ctx, train.Judge{Keep: p.archive.SaveNetwork, KeepLastGood: p.archive.SaveLastGood}, p.lab.Progress)
	return err
}
