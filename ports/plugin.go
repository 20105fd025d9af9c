package ports

// Plugin is what a plugin's own process offers whatever its kind. The same value implements the
// port of its kind: Backbone, Loss or Teacher.
type Plugin interface {
	Manifest() Manifest
	// Resolve checks options and fills in the defaults.
	Resolve(options Options) (Options, error)
}
