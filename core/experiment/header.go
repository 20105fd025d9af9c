package experiment

import "github.com/percept-vision/percept/ports"

// ConfigVersion is that of the config format.
const ConfigVersion = 1

// Header has the keys with which every kind of config begins.
type Header struct {
	Version   int                  `yaml:"version"`
	Kind      string               `yaml:"kind"`
	Name      string               `yaml:"name"`
	Seed      uint64               `yaml:"seed"`
	Device    string               `yaml:"device" validate:"oneof=auto cpu cuda"`
	Precision ports.Precision      `yaml:"precision" validate:"oneof=float32 tf32 bf16"`
	Plugins   []ports.PluginSource `yaml:"plugins,omitempty" help:"plugins at paths of their own, and pinned ones"`
}

// DefaultHeader is that of a config of some kind, which gives none of the keys.
func DefaultHeader(kind string) Header {
	return Header{Version: ConfigVersion, Kind: kind, Device: ports.DeviceAuto, Precision: ports.Float32}
}
