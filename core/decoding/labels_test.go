package decoding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

type labelledBrain struct {
	ports.Brain
	labels []string
}

func (b labelledBrain) Samples() int                    { return len(b.labels) }
func (labelledBrain) Keys() []string                    { return []string{ports.StimulusKey} }
func (b labelledBrain) Labels(string) ([]string, error) { return b.labels, nil }

type labelledFeatures struct {
	ports.Features
	labels []string
}

func (f labelledFeatures) Layout() ports.FeatureLayout {
	return ports.FeatureLayout{Samples: len(f.labels), Labels: f.labels}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ brain, features, want string }{
		{"x b a b", "a c b", "[2 0] [b a] [0 1 0]"},
		{"x b a b", "x b a b", "[1 2 3] [b a b] [0 1 2]"},
		{"x b a b", "x a b b", `samples 3 and 4 of the features both have the label "b"`},
		{"x b n/a b", "a b n/a", "sample 3 of the brain data has no label"},
		{"x b a cat.jpg", "a b cat", `sample 4 of the brain data has the label "cat.jpg", and the features lack it: their nearest is "cat"`},
	} {
		pairs, err := Match(labelledBrain{labels: strings.Fields(c.brain)}, []int{1, 2, 3}, "", labelledFeatures{labels: strings.Fields(c.features)})
		got := fmt.Sprint(pairs.Samples, pairs.Labels, pairs.Stimuli)
		if ports.IsBadInput(err) {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}
