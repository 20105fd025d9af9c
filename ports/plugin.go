package ports

// Plugin is what a plugin's own process offers whatever its kind. The same value implements the
// port of its kind, such as Backbone or Decoder.
type Plugin interface {
	Manifest() Manifest
	// Resolve checks options and fills in the defaults.
	Resolve(options Options) (Options, error)
}

// ComputeUser is a Plugin, of any kind, that computes on the host's device. It reaches only its own
// tensors and programs, which are freed when its process ends.
type ComputeUser interface {
	// UseCompute comes before any work. A command that has no device, and so only describes
	// plugins, never calls it.
	UseCompute(device Compute)
}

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
