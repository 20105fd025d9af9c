package picture_test

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/tests/rig"
)

// The prepared pictures of the fixture need a device: see core/model.
func TestEveryBitMatchesPillow(t *testing.T) {
	for _, c := range rig.PillowCases(t, "testdata/pillow.json") {
		expect := func(what string, got picture.Picture, want string) {
			if rig.Digest(got.Pixels) != want {
				t.Errorf("%v to %v: %s differs from Pillow's", c.From, c.To, what)
			}
		}
		source := c.Source()
		expect("Resize", source.Resize(c.To[0], c.To[1]), c.Resized)
		expect("Grey", source.Grey(), c.Grey)
		expect("Flip", source.Flip(), c.Flipped)
		expect("the source afterwards", source, rig.Digest(c.Source().Pixels))
	}
}

func TestCheck(t *testing.T) {
	if err := rig.ImageNet(224, 3).Check(); err != nil {
		t.Fatal(err)
	}
	with := func(channels int, mean, deviation float64) picture.Preparation {
		return picture.Preparation{Size: 8, Channels: channels, Mean: []float64{mean}, Deviation: []float64{deviation}}
	}
	for _, bad := range []picture.Preparation{
		rig.ImageNet(0, 1), rig.ImageNet(picture.MaxSize+1, 1), rig.ImageNet(8, 2),
		with(3, 0, 1), with(1, 0, 0), with(1, 0, -1), with(1, 0, 1e-60), with(1, math.NaN(), 1), with(1, 0, math.Inf(1)),
	} {
		if bad.Check() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}
