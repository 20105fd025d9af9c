package decoding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Labels returns the key that names the stimuli, and all the samples' labels. An empty key means
// the usual one, and gives no key and no labels if the brain lacks it.
func Labels(brain ports.Brain, key string) (string, []string, error) {
	if key == "" && !slices.Contains(brain.Keys(), ports.StimulusKey) {
		return "", nil, nil
	}
	key = cmp.Or(key, ports.StimulusKey)
	labels, err := brain.Labels(key)
	return key, labels, err
}

// Pairs tells which features go with which rows of the brain.
type Pairs struct {
	// Key gave the brain's labels, if it has any. ByOrder means that the features have none.
	Key     string
	ByOrder bool
	// Samples has each stimulus's sample in the features, and Labels its label, if there are any.
	// Labels repeat where the features have a sample for each row.
	Samples []int
	Labels  []string
	// Stimuli has each row's stimulus.
	Stimuli []int
}

// Match pairs rows with features by label, or by order if the features have no labels.
func Match(brain ports.Brain, rows []int, key string, features ports.Features) (pairs Pairs, err error) {
	var labels []string
	if pairs.Key, labels, err = Labels(brain, key); err != nil {
		return pairs, err
	}
	layout := features.Layout()
	layout.Labels = layout.LabelsFor(pairs.Key)
	sampleOf := func(row int) (int, error) { return row, nil }
	switch pairs.ByOrder = layout.Labels == nil; {
	case pairs.ByOrder && layout.Samples != brain.Samples():
		return pairs, unequalCounts(brain, layout)
	case pairs.ByOrder:
		if err := checkOrder(brain, layout.Keyed); err != nil {
			return pairs, err
		}
	case labels == nil && len(brain.Keys()) > 0:
		return pairs, ports.BadInput("the features have labels, and the brain data has no %s to match them by: name one of its keys (%s)",
			ports.StimulusKey, strings.Join(brain.Keys(), ", "))
	case labels == nil:
		return pairs, ports.BadInput(`the features have labels, and the brain data has none to match them by: list them, one a line, in NAME.labels.txt beside NAME.npy. ` +
			`If the features are an array in the order of the brain data, add ",labels=" to its name`)
	default:
		sampleOf = byLabel(labels, layout.Labels)
	}
	stimulusOf := map[int]int{}
	for _, row := range rows {
		sample, err := sampleOf(row)
		if err != nil {
			return pairs, err
		}
		if _, seen := stimulusOf[sample]; !seen {
			stimulusOf[sample], pairs.Samples = len(pairs.Samples), append(pairs.Samples, sample)
			if labels != nil {
				pairs.Labels = append(pairs.Labels, labels[row])
			}
		}
		pairs.Stimuli = append(pairs.Stimuli, stimulusOf[sample])
	}
	return pairs, nil
}

func unequalCounts(brain ports.Brain, features ports.FeatureLayout) error {
	advice := ""
	if len(features.Keyed) > 0 {
		advice = fmt.Sprintf(`. If one of their lists (%s) has labels, add ",labels=NAME" to their name`, strings.Join(slices.Sorted(maps.Keys(features.Keyed)), ", "))
	} else if voxels, _ := brain.Select(""); len(voxels) == features.Samples || features.Units() == brain.Samples() || features.Units() == len(voxels) {
		advice = ". If the samples of an array are its columns, add .T, as in x.npy:.T or data.mat:X.T"
	}
	return ports.BadInput("the brain data has %d samples and the features have %d: with no labels on the features, they must pair one to one%s",
		brain.Samples(), features.Samples, advice)
}

// checkOrder refuses to pair by order where a list of the features rearranges one of the brain's: they are labels under other names.
func checkOrder(brain ports.Brain, features map[string][]string) error {
	lists := map[string][]string{}
	for _, key := range brain.Keys() {
		// A list that cannot be read is no evidence.
		lists[key], _ = brain.Labels(key)
	}
	sorted := func(list []string) []string { return slices.Sorted(slices.Values(list)) }
	for _, name := range slices.Sorted(maps.Keys(features)) {
		list := features[name]
		if slices.Equal(list, lists[name]) {
			continue
		}
		for _, key := range brain.Keys() {
			if !slices.Equal(list, lists[key]) && slices.Equal(sorted(list), sorted(lists[key])) {
				return ports.BadInput(`%s of the brain data and %s of the features list the same things in another order. To match by them, add ",labels=%[1]s" `+
					`to the brain data's name and ",labels=%[2]s" to the features'; to pair by order all the same, add ",labels=" to the features'`, key, name)
			}
		}
	}
	return nil
}

// byLabel finds a row's sample. Labels can repeat in the features only if both list the same trials.
func byLabel(brain, features []string) func(row int) (int, error) {
	samples, sameTrials := groupBy(features, lists.Sequence(len(features))), slices.Equal(brain, features)
	return func(row int) (int, error) {
		label := brain[row]
		switch found := samples[label]; {
		case label == ports.NoLabel:
			return 0, unlabelled(row)
		case sameTrials:
			return row, nil
		case len(found) == 0:
			return 0, ports.BadInput("sample %d of the brain data has the label %q, and the features lack it: their nearest is %q", row+1, label, suggest.Nearest(label, features))
		case len(found) > 1:
			return 0, ports.BadInput("samples %d and %d of the features both have the label %q: give each stimulus once, or every trial in the order of the brain data",
				found[0]+1, found[1]+1, label)
		default:
			return found[0], nil
		}
	}
}

func unlabelled(row int) error {
	return ports.BadInput("sample %d of the brain data has no label", row+1)
}

func groupBy(labels []string, rows []int) map[string][]int {
	groups := map[string][]int{}
	for i, label := range labels {
		groups[label] = append(groups[label], rows[i])
	}
	return groups
}

// TestSamples are what is decoded: each is the mean of some rows.
type TestSamples struct {
	Labels []string
	Rows   [][]int
}

// Trials names rows, given their labels, as the Kamitani lab's scripts do. A single trial is
// STIMULUS_trialNN, counted down to 01 at the stimulus's last. An average is named after its
// stimulus, and takes as many of its first trials as the rarest stimulus has.
func Trials(labels []string, rows []int, average bool) (samples TestSamples, err error) {
	if at := slices.Index(labels, ports.NoLabel); at >= 0 {
		return samples, unlabelled(rows[at])
	}
	trials, fewest := groupBy(labels, rows), len(rows)
	for _, repeats := range trials {
		fewest = min(fewest, len(repeats))
	}
	for _, label := range labels {
		switch left := trials[label]; {
		case !average:
			samples.Labels, samples.Rows = append(samples.Labels, fmt.Sprintf("%s_trial%02d", label, len(left))), append(samples.Rows, left[:1])
			trials[label] = left[1:]
		case left != nil:
			samples.Labels, samples.Rows = append(samples.Labels, label), append(samples.Rows, left[:fewest])
			trials[label] = nil
		}
	}
	return samples, nil
}
