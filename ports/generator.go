package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
)

// Generator turns a backbone's features into pictures. It runs its own loop on the device that it is
// lent, and asks the host for all else, so one job may have any number of pictures.
type Generator interface {
	// Generate delivers one picture for each example, in order. A picture depends on its own features
	// and seed, and not on the other examples.
	Generate(ctx context.Context, job GeneratorJob, host GeneratorHost) error
	// Train learns to invert the job's layer on the examples, and saves the weights.
	Train(ctx context.Context, job GeneratorJob, host GeneratorHost) error
}

// GeneratorJob says what there is to work with.
type GeneratorJob struct {
	Options Options
	// Count is the number of examples.
	Count int
	// Seed keys all that is random in training. In generating, each example has its own.
	Seed uint64
	// Layers are those of which the examples have features.
	Layers []FeatureLayer
	// Weights has no Shapes if the job has none.
	Weights GeneratorWeights
	// Finished is what an earlier try has done. In generating, the host has the pictures of so many
	// examples, which the generator may skip. In training, it counts the steps after which the generator
	// handed over its state: the tensors are the job's Weights, and the rest is LoopState.
	Finished  int
	LoopState []byte
	// MostSteps, unless it is 0, ends training early with the weights as they are then.
	MostSteps int
}

// FeatureLayer is a layer of a backbone.
type FeatureLayer struct {
	Name string `json:"name"`
	// Shape is that for one picture, in PyTorch's order: channels first.
	Shape []int `json:"shape"`
}

// Units counts the layer's values for one picture.
func (l FeatureLayer) Units() int { return graph.Shape(l.Shape).Size() }

// GeneratorWeights describes stored weights, which may be another generator's and serve as a prior.
type GeneratorWeights struct {
	// Generator and Options are what they were trained with. A foreign checkpoint has neither.
	Generator string
	Options   Options
	// Layer is the one that they invert, unless it is another backbone's.
	Layer  string
	Shapes map[string][]int
}

// GeneratorHost serves one job. Its methods are called one at a time, and an error ends the job.
// It may also be a WeightUploader or a WeightReader.
type GeneratorHost interface {
	Examples(ctx context.Context, request ExamplesRequest) (Examples, error)
	// Weight is one of the job's Weights. One that is not finite is bad input.
	Weight(ctx context.Context, name string) (Array, error)
	// Backbone is the inverted network's graph for inference. Its input is InputImage, and it has an
	// output [N, units] for each of the job's layers, under the layer's name, and no other.
	Backbone(ctx context.Context, batch int) (Model, error)
	// BackboneWeight is one of the variables of that graph.
	BackboneWeight(ctx context.Context, name string) (Array, error)
	// Differentiate returns an equal program in a new graph, with one more output for each named
	// variable: the gradient of OutputLoss, under the name that OutputGradient gives.
	Differentiate(ctx context.Context, program graph.Program, variables []string) (graph.Program, error)
	// Deliver takes the next of the generated pictures.
	Deliver(ctx context.Context, pictures []picture.Picture) error
	// Save takes one of the trained weights.
	Save(ctx context.Context, name string, weight Array) error
	Report(ctx context.Context, report GeneratorReport) error
}

// WeightUploader is a GeneratorHost that can put a weight straight into a tensor of the generator's,
// so that it never crosses between the processes. It is one of the backbone's, or else of the job's.
type WeightUploader interface {
	UploadWeight(ctx context.Context, ofBackbone bool, name string, into Tensor) error
}

// WeightReader is a GeneratorHost that can read one of the job's Weights into memory of its size, as
// often as it is asked to, and at any time during the job.
type WeightReader interface {
	ReadWeight(name string, into []float32) error
}

// OutputGradient names the output that holds a variable's gradient.
func OutputGradient(variable string) string { return "gradient/" + variable }

// ExamplesRequest asks for some examples, in any order and any number of times.
type ExamplesRequest struct {
	Indices []int
	// Size and Channels are the form of the pictures that training wants. Size 0 asks for none.
	Size, Channels int
}

// Examples have a row for each index that was asked for.
type Examples struct {
	// Features has an array [N, units] for each of the job's layers, in their order.
	Features []Array
	// Pictures are given in training, and Seeds in generating.
	Pictures []picture.Picture
	Seeds    []uint64
	// StateWanted asks a generator that has reported Steps to hand over its state before it takes the
	// next: it saves each tensor that training changes, and then reports its LoopState.
	StateWanted bool
}

// GeneratorReport tells how a job is going.
type GeneratorReport struct {
	// Done is the share of the work that is behind, from 0 to 1.
	Done float64
	// Status is shown while the job runs.
	Status string
	// Warning, if any, is kept with the result. It concerns the example of index Example, or all if that is -1.
	Warning string
	Example int
	// Skipped, before the first picture, says that so many of the Finished examples are passed over.
	Skipped int
	// Steps counts those of training so far, and Scalars are the last one's losses and rate. Only a
	// generator that can resume reports them.
	Steps   int
	Scalars map[string]float64
	// LoopState ends the handing over of the state after Steps.
	LoopState []byte
}

// TrainedGenerator is a generator's weights, with all that is needed to use them again. A foreign
// checkpoint has only its Tensors.
type TrainedGenerator struct {
	Generator string  `json:"generator"`
	Options   Options `json:"options"`
	// Backbone, BackboneOptions and Layer say what it inverts.
	Backbone        string       `json:"backbone"`
	BackboneOptions Options      `json:"backbone_options"`
	Layer           FeatureLayer `json:"layer"`
	// BackboneChecksum is that of the backbone's weights up to the layer. It may be empty.
	BackboneChecksum string `json:"backbone_checksum,omitempty"`
	// Deviations has the layer's reference deviation, by the layer's name.
	Deviations map[string]float64 `json:"deviations"`
	// Pictures counts those that it could learn from.
	Pictures int     `json:"pictures"`
	Seed     uint64  `json:"seed"`
	Tensors  Tensors `json:"-"`
}
