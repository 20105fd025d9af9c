package decoding

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

type labelledBrain struct {
	ports.Brain
	labels []string
}

func (b labelledBrain) Samples() int                    { return len(b.labels) }
func (labelledBrain) Keys() []string                    { return []string{ports.StimulusKey} }
func (b labelledBrain) Labels(string) ([]string, error) { return b.labels, nil }

type laidOut struct {
	ports.Features
	layout ports.FeatureLayout
}

func (f laidOut) Layout() ports.FeatureLayout { return f.layout }

func TestMatch(t *testing.T) {
	for _, c := range []struct{ brain, features, want string }{
		{"x b a b", "a c b", "[2 0] [b a] [0 1 0]"},
		{"x b a b", "x b a b", "[1 2 3] [b a b] [0 1 2]"},
		{"x b a b", "x a b b", `samples 3 and 4 of the features both have the label "b"`},
		{"x b n/a b", "a b n/a", "sample 3 of the brain data has no label"},
		{"x b a cat.jpg", "a b cat", `sample 4 of the brain data has the label "cat.jpg", and the features lack it: their nearest is "cat"`},
	} {
		labels := strings.Fields(c.features)
		pairs, err := Match(labelledBrain{labels: strings.Fields(c.brain)}, []int{1, 2, 3}, "", laidOut{layout: ports.FeatureLayout{Samples: len(labels), Labels: labels}})
		got := fmt.Sprint(pairs.Samples, pairs.Labels, pairs.Stimuli)
		if ports.IsBadInput(err) {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

// keyed has lists, written as "name:a,b,c other:...".
type keyed struct {
	ports.Brain
	lists map[string][]string
}

func newKeyed(text string) keyed {
	k := keyed{lists: map[string][]string{}}
	for list := range strings.FieldsSeq(text) {
		name, entries, _ := strings.Cut(list, ":")
		k.lists[name] = strings.Split(entries, ",")
	}
	return k
}

func (keyed) Samples() int                          { return 3 }
func (k keyed) Keys() []string                      { return slices.Sorted(maps.Keys(k.lists)) }
func (k keyed) Labels(key string) ([]string, error) { return k.lists[key], nil }

func TestListsUnderOtherNamesAreNotPairedByOrder(t *testing.T) {
	for _, c := range []struct{ brain, key, features, want string }{
		{"image:a,b,c", "image", "image:c,a,b", "[1 2 0]"},
		{"image:a,b,c", "", "image:c,a,b", "image of the brain data and image of the features list the same things in another order"},
		{"stimulus_name:a,b,c", "", "names:c,a,b", "stimulus_name of the brain data and names of the features"},
		{"stimulus_name:a,b,c", "", "names:a,b,c size:1,2,3", "[0 1 2]"},
		{"trial:1,2,3 image:3,1,2", "", "trial:1,2,3 image:3,1,2", "[0 1 2]"},
	} {
		pairs, err := Match(newKeyed(c.brain), lists.Sequence(3), c.key, laidOut{layout: ports.FeatureLayout{Samples: 3, Keyed: newKeyed(c.features).lists}})
		got := fmt.Sprint(pairs.Samples)
		if ports.IsBadInput(err) {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}
