package builtin

import (
	"github.com/percept-vision/percept/plugins/backbones/icpnet"
	"github.com/percept-vision/percept/sdk"
)

func backbones() []sdk.Plugin { return []sdk.Plugin{icpnet.Plugin} }
