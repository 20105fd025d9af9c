package datasets

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// set is the ports.Dataset of every source.
type set struct {
	// origin is the file or folder that messages name.
	origin  string
	classes []string
	labels  []int32
	// positional means that the labels are a list file's numbers, which may stand for named classes.
	positional bool
	name       func(index int) string
	load       func(index int) (picture.Picture, error)
}

func (s *set) Len() int                                   { return len(s.labels) }
func (s *set) Classes() []string                          { return s.classes }
func (s *set) Label(index int) int                        { return int(s.labels[index]) }
func (s *set) Name(index int) string                      { return s.name(index) }
func (s *set) Picture(index int) (picture.Picture, error) { return s.load(index) }

// matchModel is relabel for a model. An ImageNet model answers the silhouettes in their own 16
// categories. With no classes, it changes nothing.
func (s *set) matchModel(classes []string) error {
	if classes == nil {
		return nil
	}
	if len(classes) == benchmark.ImageNetClasses && s.within(benchmark.Categories()) && !s.within(classes) {
		classes = benchmark.Categories()
	}
	err := s.relabel(classes, "the model")
	if err != nil && slices.Equal(classes, model.Numbered(len(classes))) {
		err = fmt.Errorf("%w; if those numbers stand for the data's classes, name them with --classes", err)
	}
	return err
}

// within reports whether every picture is of one of some classes.
func (s *set) within(classes []string) bool {
	return !slices.ContainsFunc(s.labels, func(label int32) bool { return !slices.Contains(classes, s.classes[label]) })
}

func isNumber(class string) bool {
	_, err := strconv.Atoi(class)
	return err == nil
}

// relabel numbers the pictures by another list of classes, which belongs to owner. Classes are
// matched by name, so a set that lacks one does not shift the others.
func (s *set) relabel(classes []string, owner string) error {
	if s.positional && len(s.classes) <= len(classes) && !slices.ContainsFunc(classes, isNumber) {
		if reordersPublished(classes) {
			return ports.BadInput("the labels in %q are numbers, and %s has Fashion-MNIST's classes in an order that is not that set's, so a number could mean either of two: "+
				"in the list, write each class's name after a tab in place of its number", s.origin, owner)
		}
		s.classes = slices.Clone(classes)
		return nil
	}
	numbers := make(map[string]int32, len(classes))
	for number, class := range classes {
		// No folder can be named "T-shirt/top".
		numbers[strings.ReplaceAll(class, "/", "_")] = int32(number)
	}
	for number, class := range classes {
		numbers[class] = int32(number)
	}
	for i, label := range s.labels {
		number, known := numbers[s.classes[label]]
		if !known {
			return ports.BadInput("%q has the class %q, which is not among the %d of %s, such as %q",
				s.origin, s.classes[label], len(classes), owner, classes[:min(len(classes), 10)])
		}
		s.labels[i] = number
	}
	s.classes = slices.Clone(classes)
	return nil
}
