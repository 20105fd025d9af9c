// Package builtin lists the plugins that ship inside the host's executable.
package builtin

import (
	"github.com/percept-vision/percept/plugins/decoders/ridge"
	"github.com/percept-vision/percept/plugins/generators/diffusion"
	"github.com/percept-vision/percept/plugins/generators/gan"
	"github.com/percept-vision/percept/plugins/generators/icnn"
	"github.com/percept-vision/percept/plugins/losses/crossentropy"
	"github.com/percept-vision/percept/plugins/losses/hed"
	"github.com/percept-vision/percept/plugins/teachers/outline"
	"github.com/percept-vision/percept/plugins/teachers/pidinet"
	"github.com/percept-vision/percept/plugins/teachers/precomputed"
	"github.com/percept-vision/percept/sdk"
)

// All returns the built-in plugins.
func All() []sdk.Plugin {
	return append(backbones(), crossentropy.Plugin, hed.Plugin, outline.Plugin, pidinet.Plugin, precomputed.Plugin, ridge.Plugin, diffusion.Plugin, gan.Plugin, icnn.Plugin)
}
