// Package builtin lists the plugins that ship inside the host's executable.
package builtin

import (
	"slices"

	"github.com/percept-vision/percept/plugins/backbones/caffenet"
	"github.com/percept-vision/percept/plugins/backbones/convnext"
	"github.com/percept-vision/percept/plugins/backbones/endstop"
	"github.com/percept-vision/percept/plugins/backbones/icpnet"
	"github.com/percept-vision/percept/plugins/backbones/mambaout"
	"github.com/percept-vision/percept/plugins/backbones/resnet"
	"github.com/percept-vision/percept/plugins/backbones/swin"
	"github.com/percept-vision/percept/plugins/backbones/vgg"
	"github.com/percept-vision/percept/plugins/backbones/vit"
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
	return slices.Concat(
		[]sdk.Plugin{icpnet.Plugin, endstop.Plugin, caffenet.Plugin},
		vgg.Plugins, resnet.Plugins, vit.Plugins, swin.Plugins, convnext.Plugins, mambaout.Plugins,
		[]sdk.Plugin{crossentropy.Plugin, hed.Plugin},
		[]sdk.Plugin{outline.Plugin, pidinet.Plugin, precomputed.Plugin},
		[]sdk.Plugin{ridge.Plugin},
		[]sdk.Plugin{diffusion.Plugin, gan.Plugin, icnn.Plugin},
	)
}
