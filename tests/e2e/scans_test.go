package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/tests/rig"
)

func TestDecodingFromNIfTIAndPictures(t *testing.T) {
	d := newDesk(t)
	if err := os.CopyFS(d.path("study"), os.DirFS("../../adapters/scans/testdata")); err != nil {
		t.Fatal(err)
	}
	blocks := rig.Cycle(8)
	for i := range blocks {
		d.write(fmt.Sprintf("pictures/picture%d.png", i), rig.Must(imagefile.EncodePNG(rig.Must(blocks.Picture(i))(t)))(t))
	}
	const extract = "features --weights endstop-mnist --layer logits pictures"
	stored := ask[features.Stored](d, extract)
	if len(stored.Labels) != len(blocks) || !d.has("features/endstop/logits/picture7.mat") {
		t.Fatal(stored)
	}
	d.finish(d.start(extract), 2, "features/endstop/logits")

	d.finish(d.start("decode fit --brain study/scans.yaml,session=a --features features/endstop/logits --alpha 1 --out fitted"), 0, "Run 2,", "is excluded")
	d.run("decode predict --model fitted --brain study/scans.yaml,session=b --out decoded.npy")
	if !d.has("decoded.npy") {
		t.Error("nothing was decoded")
	}
}
