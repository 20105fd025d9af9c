package study

import (
	"path"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Preparation is the first part of any study. It extracts the features, and finds the data sound.
const Preparation = "prepare"

// IsPreparatory reports whether a part's key is that of work which fits and trains nothing.
func IsPreparatory(key string) bool {
	return key == Preparation || strings.HasPrefix(key, extractionParts)
}

const extractionParts = "extract/"

func tuningPart(subject string) string          { return path.Join("tune", subject) }
func decodingPart(subject, layer string) string { return path.Join("decode", subject, layer) }

// Stages names the parts of the work. Those of one stage may be done at once, by processes that share
// an Archive, when all earlier stages are finished.
func (c Config) Stages() [][]string {
	var tuning, decoding []string
	for _, subject := range c.Subjects {
		tuning = append(tuning, tuningPart(subject))
		for _, layer := range c.Layers {
			decoding = append(decoding, decodingPart(subject, layer.Name))
		}
	}
	if len(c.Tuning.Grid) == 0 {
		return [][]string{{Preparation}, decoding}
	}
	return [][]string{{Preparation}, tuning, decoding}
}

// Share names the parts that one process does. An empty one has them all.
type Share []string

// Has reports whether a part is this process's.
func (s Share) Has(part string) bool { return len(s) == 0 || slices.Contains(s, part) }

// concerns reports whether a subject's data is needed. A part names its subject second, or needs them all.
func (s Share) concerns(subject string) bool {
	return len(s) == 0 || slices.ContainsFunc(s, func(part string) bool {
		names := strings.Split(part, "/")
		return len(names) == 1 || names[1] == subject
	})
}

// Lacks reports whether a part is this process's, and is not finished.
func (s Share) Lacks(parts ports.Parts, part string) (bool, error) {
	if !s.Has(part) {
		return false, nil
	}
	found, err := resume.Has(parts, part)
	return !found, err
}

// Do does a part that it Lacks, and that leaves nothing but files and other parts.
func (s Share) Do(parts ports.Parts, part string, work func() error) error {
	if !s.Has(part) {
		return nil
	}
	return resume.Once(parts, part, work)
}
