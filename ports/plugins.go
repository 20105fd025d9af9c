package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
)

// Kind is the port that a plugin implements.
type Kind string

// The kinds of plugin.
const (
	KindBackbone  Kind = "backbone"
	KindLoss      Kind = "loss"
	KindTeacher   Kind = "teacher"
	KindDecoder   Kind = "decoder"
	KindGenerator Kind = "generator"
	KindObserver  Kind = "observer"
)

// Options holds a plugin's settings as a config gives them: numbers, strings, booleans and lists.
type Options map[string]any

// Manifest is what a plugin says about itself.
type Manifest struct {
	Kind    Kind     `json:"kind"`
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Summary string   `json:"summary"`
	Options []Option `json:"options"`
	// Computes is set for a ComputeUser.
	Computes bool `json:"-"`
	// Build is a digest of a teacher's executable, which the host takes.
	Build string `json:"-"`
}

// OptionPath is the type of an option that names a file or a folder.
const OptionPath = "path"

// Option declares one setting of a plugin.
type Option struct {
	Name string `json:"name"`
	// Type is "int", "float", "bool", "string" or OptionPath.
	Type    string `json:"type"`
	Default any    `json:"default"`
	Help    string `json:"help"`
}

// Plugins finds plugins by name, and starts each one's process when it is first needed.
// An unknown name is bad input, and the error gives the nearest known one.
type Plugins interface {
	List(ctx context.Context) ([]Manifest, error)
	// Used lists the plugins that have been started, by kind and name.
	Used() []PluginRecord
	Describe(ctx context.Context, kind Kind, name string) (Manifest, error)
	// Resolve checks options against the plugin's declarations and fills in the defaults.
	Resolve(ctx context.Context, kind Kind, name string, options Options) (Options, error)
	Backbone(ctx context.Context, name string) (Backbone, error)
	Loss(ctx context.Context, name string) (Loss, error)
	Teacher(ctx context.Context, name string) (Teacher, error)
	Decoder(ctx context.Context, name string) (Decoder, error)
	Generator(ctx context.Context, name string) (Generator, error)
	Observer(ctx context.Context, name string) (ObserverPlugin, error)
}

// The names by which backbones, losses and the host connect their graphs.
const (
	// InputImage is a backbone's input, [N, Size, Size, Channels].
	InputImage = "image"
	// OutputLogits is every backbone's output, [N, Classes].
	OutputLogits = "logits"
	// OutputEdges is an optional output of edge probabilities, [N, Size, Size, 1].
	OutputEdges = "edges"
	// LayerFinal is an optional layer: the last that has a place for each part of the image.
	// Grad-CAM reads it unless another is named.
	LayerFinal = "final"
	// TargetClass is a loss's input of class numbers, [N, 1].
	TargetClass = "target/class"
	// TargetEdges is a loss's input of a teacher's labels in [0, 1], [N, Size, Size, 1].
	TargetEdges = "target/edges"
	// OutputLoss is a loss's output, [1]: the mean over the batch.
	OutputLoss = "loss"
)

// Backbone describes a model as a graph.
type Backbone interface {
	Build(ctx context.Context, request BackboneRequest) (Model, error)
}

// BackboneRequest asks for a model's graph.
type BackboneRequest struct {
	Options        Options
	Batch, Classes int
	Training       bool
}

// Model is a backbone's graph. Callers share it, so they import it into a graph of their own
// before they add to it.
type Model struct {
	// Program has the outputs, and the updates of buffers such as running statistics.
	graph.Program
	// Layers names inner tensors of the same graph.
	Layers map[string]*graph.Node
	// Input is how pictures are prepared, unless a config gives another mean and deviation.
	Input picture.Preparation
	// Unused holds tensors that PyTorch's checkpoints have and the graph does not read. Loading
	// skips them. Saving writes those that have values, since PyTorch demands them.
	Unused map[string]Array
}

// Loss describes a training objective as a graph. Its inputs are named after the backbone's
// outputs and the targets that it reads, and its one output is OutputLoss.
type Loss interface {
	Build(ctx context.Context, request LossRequest) (graph.Program, error)
}

// LossRequest asks for a loss's graph.
type LossRequest struct {
	Options Options
	// Outputs holds the shapes of the backbone's outputs.
	Outputs map[string]graph.Shape
}

// Teacher turns pictures into edge labels.
type Teacher interface {
	// Label returns one grey picture of Size × Size for each one given: 255 is an edge, and 0 is
	// certainly none.
	Label(ctx context.Context, request TeacherRequest) ([]picture.Picture, error)
}

// TeacherRequest asks for edge labels.
type TeacherRequest struct {
	Options Options
	// Pictures are at their own size. The teacher resizes them as it needs.
	Pictures []picture.Picture
	// Names has each picture's name, as Dataset gives it.
	Names []string
	Size  int
	// Job is the same in all the requests of one training run. Until it changes, a teacher may keep
	// what it has read from files.
	Job uint64
}
