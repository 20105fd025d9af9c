package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/model"
)

// weightsFlags say which model to load.
type weightsFlags struct {
	weightsfile.Request
	classes, observer string
}

func (h *host) weightsFlag(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&h.weights.Weights, "weights", "", "a run's weights, endstop-mnist, endstop-fashion, a PyTorch or safetensors `file`, or hf:OWNER/NAME on Hugging Face")
	flags.StringVar(&h.weights.Backbone, "backbone", "", "the backbone's `name`, for weights that another program saved")
	flags.StringVar(&h.weights.classes, "classes", "", "class `names` in the order of the logits: a,b,c, a file with one a line, a folder of classes, or a data set")
	numbersFlag(flags, &h.weights.Mean, "mean", "the input's mean in training: one `number`, or one for each channel")
	numbersFlag(flags, &h.weights.Deviation, "deviation", "the input's standard deviation in training: one `number`, or one for each channel")
	h.setFlag(command, "an option of the backbone")
}

// load opens any weights as a model, and logs the notes. The model lasts as long as the device, unless it is closed.
func (h *host) load(ctx context.Context, request weightsfile.Request) (m *model.Model, notes []string, err error) {
	request.Downloading = func(url string) { h.logger.Info("downloading " + url) }
	m, notes, err = weightsfile.Load(ctx, h.lab.Compute, h.lab.Plugins, request)
	h.logNotes(notes)
	return m, notes, err
}

func (h *host) logNotes(notes []string) {
	for _, note := range notes {
		h.logger.Info(note)
	}
}

// model loads the model of --weights. Data is what it will be scored on, if anything.
func (h *host) model(ctx context.Context, data string) (_ *model.Model, err error) {
	request := h.weights.Request
	if request.Options, err = config.Options(h.sets); err != nil {
		return nil, err
	}
	if request.Classes, err = datasets.ClassNames(h.weights.classes); err != nil {
		return nil, err
	}
	request.DataClasses = datasets.OrderedClasses(data)
	m, _, err := h.load(ctx, request)
	return m, err
}
