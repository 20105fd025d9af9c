package ports

import "context"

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

// PluginSource says where a plugin's program is, which program it must be, or both. Only the user
// gives one, in a config or a flag: never a file of weights or results.
type PluginSource struct {
	// Kind and Name may be left to a Path whose file is named percept-KIND-NAME.
	Kind Kind   `yaml:"kind" help:"the plugin's kind, unless its file is named percept-KIND-NAME"`
	Name string `yaml:"name" help:"the plugin's name, unless its file is named percept-KIND-NAME"`
	// With no Path, the plugin is built in or installed.
	Path   string `yaml:"path,omitempty" path:"true" help:"the program, which runs with your rights"`
	SHA256 string `yaml:"sha256,omitempty" help:"the checksum that the program must have"`
}

// PluginRecord says which program served as a plugin.
type PluginRecord struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// A plugin that is BuiltIn has no Path, and the SHA256 of the host's own program.
	BuiltIn bool   `json:"built_in"`
	Path    string `json:"path,omitempty"`
	SHA256  string `json:"sha256"`
}
