package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/decoderfile"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

const brainHelp = "the brain activity: a BData, .npy, .npz or .mat `file`, as FILE or FILE:VARIABLE"

func (h *host) decodeCommand() *cobra.Command {
	fit, predict := h.decodeFitCommand(), h.decodePredictCommand()
	command := &cobra.Command{
		Use:     "decode",
		Short:   "Decode a network's features from brain activity",
		Example: fit.Example + "\n" + predict.Example,
	}
	return group(command, fit, predict)
}

func (h *host) decodingLab() decoding.Lab {
	return decoding.Lab{Plugins: h.lab.Plugins, Files: h.files(), Decoders: decoderfile.Files{}, Progress: ports.Counting(h.lab.Progress, "units")}
}

func (h *host) decodeFitCommand() *cobra.Command {
	var request decoding.FitRequest
	tuning := crossval.Tuning{Grid: crossval.Grid{}}
	command := &cobra.Command{
		Use:   "fit --brain X --features Y --out MODEL",
		Short: "Fit a decoder of one layer's features",
		Example: "  percept decode fit --brain x.npy --features y.npy --out model.decoder\n" +
			"  percept decode fit --brain sub-01_train.h5 --roi ROI_VC --features features/fc6 --out fc6.decoder\n" +
			"  percept decode fit --brain x.npy --features y.npy --alpha 10,100,1000 --voxels 100,500 --out tuned.decoder",
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	command.RunE = h.wired(func(ctx context.Context, _ []string) (err error) {
		if request.Options, err = config.Options(h.sets); err != nil {
			return err
		}
		for _, name := range []string{"alpha", "voxels"} {
			if values, _ := flags.GetStringSlice(name); len(values) == 1 {
				request.Options[name] = values[0]
			} else if flags.Changed(name) {
				tuning.Grid.Add(name, values)
			}
		}
		if len(tuning.Grid) == 0 && slices.ContainsFunc([]string{"folds", "fold-by", "seed"}, flags.Changed) {
			return ports.BadInput("--folds, --fold-by and --seed are for tuning, which needs a list such as --alpha 10,100,1000")
		}
		var result crossval.Fitted
		if err := h.aside(ctx, runfolder.Beside(request.Out), func(workspace ports.Workspace) (err error) {
			request.Workspace = workspace
			result, err = crossval.Fit(ctx, h.decodingLab(), request, tuning)
			return err
		}); err != nil {
			return err
		}
		return h.printer.DecoderFitted(result)
	})
	flags.StringVar(&request.Brain, "brain", "", brainHelp)
	flags.StringVar(&request.Features, "features", "", "the features: an array's `file`, or a folder with a .mat file for each stimulus")
	flags.StringVar(&request.Out, "out", "", "the `file` to save the decoder in")
	flags.StringVar(&request.ROI, "roi", "", "the `selector` of the voxels, such as 'ROI_V1 | ROI_V2' (default: all)")
	flags.StringVar(&request.LabelKey, "label-key", "", "the `key` of the labels that name the stimuli (default: stimulus_name)")
	flags.StringVar(&request.Plugin, "decoder", "ridge", "the decoder plugin's `name`")
	flags.StringSlice("alpha", nil, "the `penalty`, or a list to choose from by cross-validation (default 100)")
	flags.StringSlice("voxels", nil, "the `number` of its most correlated voxels that each unit uses, or a list; 0 is all (default 500)")
	flags.IntVar(&tuning.Folds, "folds", 5, "the `number` of folds in which a list is tried")
	flags.StringVar(&tuning.By, "fold-by", crossval.ByStimulus, "what a fold keeps whole: stimulus, run, or any `key` of the brain data")
	flags.Uint64Var(&tuning.Seed, "seed", 0, "the `number` that decides the folds")
	h.setFlag(command, "an option of the decoder")
	h.deviceFlags(command)
	h.saveEveryFlag(command)
	require(command, "brain", "features", "out")
	return command
}

func (h *host) decodePredictCommand() *cobra.Command {
	var request decoding.PredictRequest
	command := &cobra.Command{
		Use:   "predict --model MODEL --brain X --out Y",
		Short: "Decode features with a fitted decoder",
		Example: "  percept decode predict --model model.decoder --brain x_test.npy --out decoded.npy\n" +
			"  percept decode predict --model fc6.decoder --brain sub-01_test.h5 --average --out decoded/fc6/sub-01/VC",
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	roi := flags.String("roi", "", "the `selector` of the voxels; '' is all (default: the decoder's)")
	var device string
	command.RunE = h.wired(func(ctx context.Context, _ []string) error {
		switch device {
		case ports.DeviceAuto, ports.DeviceCPU:
		case ports.DeviceCUDA:
			h.logger.Info("--device cuda has no effect here: a decoder's weights are applied in float64, on the CPU")
		default:
			return suggest.Unknown("device", device, []string{ports.DeviceAuto, ports.DeviceCPU, ports.DeviceCUDA})
		}
		if flags.Changed("roi") {
			request.ROI = roi
		}
		result, err := h.decodingLab().Predict(ctx, request)
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			h.logger.Warn(warning)
		}
		return h.printer.FeaturesDecoded(result)
	})
	flags.StringVar(&request.Model, "model", "", "the `file` that 'decode fit' saved, or the folder of one of bdpy's decoders")
	flags.StringVar(&request.Brain, "brain", "", brainHelp)
	flags.StringVar(&request.Out, "out", "", "a .npy file's `path`, or a folder for a .mat file for each sample")
	flags.StringVar(&request.LabelKey, "label-key", "", "the `key` of the labels that name the stimuli (default: the decoder's)")
	flags.BoolVar(&request.Average, "average", false, "decode the mean of each stimulus's trials, not each trial")
	flags.StringVar(&device, deviceFlag, ports.DeviceAuto, "auto, cpu or cuda, all to the same effect: the weights are applied in float64 on the CPU")
	require(command, "model", "brain", "out")
	return command
}
