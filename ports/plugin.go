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
