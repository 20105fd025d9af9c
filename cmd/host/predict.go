package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/drawings"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) predictCommand() *cobra.Command {
	var edges, gradCAM string
	var withTop bool
	request := experiment.PredictRequest{Read: imagefile.Read}
	command := &cobra.Command{
		Use:   "predict --weights W IMAGE...",
		Short: "Classify pictures, and draw their edge maps and Grad-CAM",
		Example: "  percept predict --weights runs/first/weights.safetensors --edges maps seven.png two.jpg\n" +
			"  percept predict --weights timm/resnet18.a1_in1k --top5 --gradcam maps --layer layer3 cat.jpg",
		Args: cobra.MinimumNArgs(1),
		RunE: h.wired(func(ctx context.Context, files []string) error {
			network, err := h.classifier(ctx, "")
			if err != nil {
				return err
			}
			request.Files, request.Edges, request.GradCAM = files, drawings.Into(edges, "edges"), drawings.Into(gradCAM, "gradcam")
			predictions, err := h.lab.Predict(ctx, network.Observer(), request)
			if err != nil {
				return err
			}
			return h.printer.Predictions(predictions, withTop)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&withTop, "top5", false, "print the five likeliest classes with their probabilities, which --json always has")
	flags.StringVar(&edges, "edges", "", "`folder` in which to save edge maps")
	flags.StringVar(&gradCAM, "gradcam", "", "`folder` in which to save the pictures with Grad-CAM laid over them")
	flags.StringVar(&request.Layer, "layer", "", "`name` of Grad-CAM's layer, as 'percept layers' lists them (default: final)")
	flags.StringVar(&request.Class, "class", "", "`name` of the class that Grad-CAM explains (default: each picture's answer)")
	h.networkFlags(command)
	h.deviceFlags(command)
	return command
}
