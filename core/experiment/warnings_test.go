package experiment_test

import (
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/tests/rig"
)

func TestOnlyAnAssumedNormalisationThatIsNotTheDatasIsWarnedOf(t *testing.T) {
	compute, plugins := rig.Start(t)
	spec := model.Spec{Backbone: "icpnet", Options: rig.Tiny(), Classes: []string{"a", "b"}}
	assumed := rig.Must(model.New(t.Context(), compute, plugins, spec))(t)
	spec.Mean, spec.Deviation = []float64{0.5}, []float64{0.5}
	stated := rig.Must(model.New(t.Context(), compute, plugins, spec))(t)
	mnist, fashion := experiment.Data{Mean: 0.1307, Deviation: 0.3081}, experiment.Data{Mean: 0.291, Deviation: 0.3126}
	if experiment.InputWarnings(assumed, fashion) == nil || experiment.InputWarnings(assumed, mnist) != nil ||
		experiment.InputWarnings(assumed, experiment.Data{}) != nil || experiment.InputWarnings(stated, fashion) != nil {
		t.Error("the wrong cases are warned of")
	}
}
