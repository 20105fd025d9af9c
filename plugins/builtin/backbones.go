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
	"github.com/percept-vision/percept/sdk"
)

func backbones() []sdk.Plugin {
	return slices.Concat([]sdk.Plugin{icpnet.Plugin, endstop.Plugin, caffenet.Plugin}, vgg.Plugins, resnet.Plugins, vit.Plugins, swin.Plugins, convnext.Plugins, mambaout.Plugins)
}
