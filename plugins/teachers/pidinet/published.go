package pidinet

import (
	"slices"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/ports"
)

// The SHA-256 of table5_pidinet.pth and of table5_pidinet-tiny.pth.
const (
	fullDigest = "80860ac267258b5f27486e0ef152a211d0b08120f62aeb185a050acc30da486c"
	tinyDigest = "e32b23fff6c1cb9bd4385a1d615023346fc2e3f2f3a8db7f78cc4ce95a14730c"
)

const whereToGet = "PiDiNet's weights are for research only, so Percept does not ship them: " +
	"get trained_models/table5_pidinet.pth from https://github.com/hellozhuo/pidinet (SHA-256 " + fullDigest + ")"

// checkPublished knows weights by their content. Those of every configuration have the same names
// and shapes, and all but carv4's would give wrong labels.
func checkPublished(weights string) error {
	sum, err := digest.File(weights)
	if err != nil || slices.Contains([]string{fullDigest, tinyDigest}, sum) {
		return err
	}
	return ports.BadInput("%q is neither table5_pidinet.pth nor table5_pidinet-tiny.pth, and a checkpoint does not record its pixel differences: "+
		"if it was trained with the authors' --config carv4, set the option carv4 to true. %s", weights, whereToGet)
}
