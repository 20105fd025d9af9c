//go:build nvidia

package e2e

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/results"
)

func TestCUDAGivesPiDiNetsLabelsAsTheCPUDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles two networks for the device")
	}
	d := newCUDADesk(t)
	d.taughtByPiDiNet()
	// One step, so that the loss depends on nothing but the first weights and the labels.
	edgeLoss := func(device string) float64 {
		return ask[results.Run](d, "run study/taught.yaml --set data.train_limit=3 --out "+device+" --device "+device).Training.Epochs[0].Losses["hed"]
	}
	// A pixel may round to the other side of a threshold.
	if want, got := edgeLoss("cpu"), edgeLoss("cuda"); !(math.Abs(got-want) < 5e-3*want) {
		t.Errorf("the edge loss is %v, and %v on the CPU", got, want)
	}
}
