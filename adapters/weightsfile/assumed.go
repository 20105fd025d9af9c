package weightsfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
)

// preparationNote says how pictures are prepared, and what of that the spec left to the backbone.
func preparationNote(spec model.Spec, input picture.Preparation) string {
	note := fmt.Sprintf("Pictures are resized whole to %d × %[1]d, and normalised with %smean %v and deviation %v.", input.Size, customary(input), input.Mean, input.Deviation)
	var assumed []string
	if len(spec.Mean) == 0 {
		assumed = append(assumed, "mean")
	}
	if len(spec.Deviation) == 0 {
		assumed = append(assumed, "deviation")
	}
	if len(assumed) == 0 {
		return note
	}
	return note + fmt.Sprintf(" The checkpoint states no %s, so %s's own is assumed: if it was trained with another, give --%s.",
		strings.Join(assumed, " or "), spec.Backbone, strings.Join(assumed, " and --"))
}

// customary names the data set whose normalisation this is.
func customary(input picture.Preparation) string {
	for name, pair := range map[string][2][]float64{"MNIST's ": {{0.1307}, {0.3081}}, "ImageNet's ": {{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}}} {
		if slices.Equal(input.Mean, pair[0]) && slices.Equal(input.Deviation, pair[1]) {
			return name
		}
	}
	return ""
}

// nameClasses gives a model whose classes are only numbered those of the data, if they fit, and says what they are.
func nameClasses(m *model.Model, data []string) string {
	count := len(m.Spec().Classes)
	if len(data) != count {
		return fmt.Sprintf("The checkpoint names no classes, so they are numbered from 0 to %d. --classes names them.", count-1)
	}
	m.Rename(data)
	const shown = 16
	return fmt.Sprintf("The checkpoint names no classes, so they are taken to be the data's %d, in an order that starts %q. If it was trained with another, give --classes.",
		count, data[:min(count, shown)])
}
