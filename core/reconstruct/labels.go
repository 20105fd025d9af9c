package reconstruct

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/percept-vision/percept/ports"
)

// Labels names each sample. Those of one label get _trial01 and so on, and those with none their number from 0.
func Labels(layout ports.FeatureLayout) []string {
	labels, counts, turns := make([]string, layout.Samples), map[string]int{}, map[string]int{}
	for _, label := range layout.Labels {
		counts[label]++
	}
	for i := range labels {
		if layout.Labels == nil {
			labels[i] = fmt.Sprintf("%0*d", len(strconv.Itoa(layout.Samples-1)), i)
		} else if labels[i] = layout.Labels[i]; counts[labels[i]] > 1 {
			turns[labels[i]]++
			labels[i] = fmt.Sprintf("%s_trial%02d", labels[i], turns[labels[i]])
		}
	}
	return labels
}

// sampleSeeds follow the labels, so that a sample keeps its picture among any others.
func sampleSeeds(layout ports.FeatureLayout, seed uint64) []uint64 {
	seeds := make([]uint64, layout.Samples)
	for i, label := range Labels(layout) {
		if layout.Labels == nil {
			label = strconv.Itoa(i)
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, label))
		seeds[i] = binary.LittleEndian.Uint64(sum[:])
	}
	return seeds
}
