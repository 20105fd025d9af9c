package datasets

import (
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// set is the ports.Dataset of every source.
type set struct {
	// origin is the file or folder that messages name.
	origin  string
	classes []string
	labels  []int32
	name    func(index int) string
	load    func(index int) (picture.Picture, error)
}

func (s *set) Len() int                                   { return len(s.labels) }
func (s *set) Classes() []string                          { return s.classes }
func (s *set) Label(index int) int                        { return int(s.labels[index]) }
func (s *set) Name(index int) string                      { return s.name(index) }
func (s *set) Picture(index int) (picture.Picture, error) { return s.load(index) }

// relabel numbers the pictures by another list of classes, which belongs to owner. Classes are
// matched by name, so a set that lacks one does not shift the others.
func (s *set) relabel(classes []string, owner string) error {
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
