//go:build nvidia

package model

import (
	"testing"

	"github.com/percept-vision/percept/adapters/cuda"
	"github.com/percept-vision/percept/tests/rig"
)

func TestPreparationIsExactWithTF32(t *testing.T) {
	device := rig.Must(cuda.New(cuda.Options{TF32: true}))(t)
	defer device.Close()
	// The first cases enlarge 28 pixels to 112, from grey and from colour.
	checkPillow(t, device, rig.PillowCases(t, pillowFixture)[:2])
	checkRandomSizes(t, device, 3)
	checkGratings(t, device, 224, [2]int{28, 28})
	checkLargestFigure(t, device)
}
