package brainfiles

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/percept-vision/percept/ports"
)

const (
	storeExtension = ".mat"
	longestName    = 255
)

// labelStem writes as %XX the bytes that would lead out of a folder, hide a file, or not suit every system.
func labelStem(label string) string {
	var stem strings.Builder
	for i, letter := range []byte(label) {
		if letter < ' ' || strings.IndexByte(`/\:*?"<>|%`, letter) >= 0 || letter == '.' && i == 0 {
			fmt.Fprintf(&stem, "%%%02X", letter)
		} else {
			stem.WriteByte(letter)
		}
	}
	return stem.String()
}

// stemLabel undoes labelStem, and leaves any other stem as it is.
func stemLabel(stem string) string {
	if label, err := url.PathUnescape(stem); err == nil && labelStem(label) == stem {
		return label
	}
	return stem
}

// FileNames gives each sample a file's name. Samples without labels are numbered from 0.
func FileNames(path string, layout ports.FeatureLayout, extension string) ([]string, error) {
	names := make([]string, layout.Samples)
	taken := map[string]int{}
	for sample := range names {
		label := fmt.Sprintf("%0*d", len(fmt.Sprint(layout.Samples-1)), sample)
		if layout.Labels != nil {
			label = layout.Labels[sample]
		}
		names[sample] = labelStem(label) + extension
		if label == "" || len(names[sample]) > longestName {
			return nil, ports.BadInput("%s: the label of sample %d, %.60q, is empty or too long for a file's name", path, sample+1, label)
		}
		// Some file systems ignore letter case, and how an accent is encoded.
		folded := strings.ToLower(norm.NFC.String(names[sample]))
		if other, found := taken[folded]; found {
			return nil, ports.BadInput("%s: samples %d (%q) and %d (%q) would share a file: give them different labels, or write .npy",
				path, other+1, layout.Labels[other], sample+1, label)
		}
		taken[folded] = sample
	}
	return names, nil
}
