package reconstruct

import (
	"reflect"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestFeatureNoiseShapesTheWeightsAndFollowsTheSeed(t *testing.T) {
	b, noisy := newBench(t, 0), ports.Options{"feature_noise": 1}
	first := b.train(noisy).Tensors
	if reflect.DeepEqual(first, b.train(nil).Tensors) {
		t.Error("the noise changes nothing")
	}
	if !reflect.DeepEqual(first, b.train(noisy).Tensors) {
		t.Error("one seed gives other weights")
	}
}
