package paper

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// ICPNet is the paper's own backbone, and Gamma the weight that it gives the edge loss.
const (
	ICPNet = "icpnet"
	Gamma  = 0.01
	// EdgeLoss is the loss that γ weights.
	EdgeLoss = "hed"
)

var baselines = map[string]string{
	"vgg16": "VGG16", "resnet18": "ResNet18", "resnet101": "ResNet101", "vit_l_16": "ViT-L-16",
	"swin_b": "Swin-B", "convnext_base": "ConvNeXt-B", "mambaout_base": "MambaOut-B",
}

// Switches are ICPNet's options for the modules of Table 2, in the order in which its groups add them.
var Switches = []string{"rf_size", "feedback", "mfp", "fiam", "efm"}

// Model is the model of the paper that a run repeats, at whatever scale.
type Model struct {
	// Name heads its column. It is empty if the paper has no such model.
	Name string
	// Modules counts the Switches that are on, for ICPNet.
	Modules int
	// Gamma is 0 if it learns no edges.
	Gamma float64
}

// Identify takes the weights of the losses by name, or nil if the training is unknown. An ICPNet with
// a γ that the paper did not try counts as its main model, whose name gives its γ.
func Identify(data, backbone string, options ports.Options, losses map[string]float64) Model {
	if backbone != ICPNet {
		return Model{Name: baselines[backbone]}
	}
	gamma := Gamma
	if losses != nil {
		gamma = losses[EdgeLoss]
	}
	// Weights and results from before the switches have every module, and two passes.
	var on []bool
	for _, name := range Switches {
		on = append(on, options[name] != false)
	}
	// The edge module is no part of the classifier, so it counts only if a loss trains it.
	on[len(on)-1] = on[len(on)-1] && gamma > 0
	modules := slices.Index(append(on, false), false)
	passes, hasPasses := options["passes"]
	switch {
	case slices.Contains(on[modules:], true), options["feedback"] != false && hasPasses && fmt.Sprint(passes) != "2":
		return Model{}
	case modules < len(Switches):
		return Model{Name: fmt.Sprint("Group ", modules+1), Modules: modules}
	case find(data, withGamma(gamma), 0).model == "":
		gamma = Gamma
	}
	return Model{Name: withGamma(gamma), Modules: modules, Gamma: gamma}
}

func withGamma(gamma float64) string { return fmt.Sprintf("ICPNet (γ = %g)", gamma) }
