package reconstruct

import (
	"strconv"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// mostUnsaved bounds the bytes of the pictures that wait for a save.
const mostUnsaved = 64 << 20

// page is the pictures and the warnings that came since the page before.
type page struct {
	Pictures []picture.Picture
	Warnings []Warning
	IsLast   bool
}

// sketchbook keeps a job's pictures page by page, so that a second try need not make them again.
type sketchbook struct {
	parts ports.Parts
	// pages and warnings count those that are stored.
	pages, warnings int
	unsaved         []picture.Picture
	bytes           int
}

// replay hands over what earlier tries have stored, and reports whether that is all.
func (s *sketchbook) replay(take func(page) error) (isWhole bool, err error) {
	for !isWhole {
		var stored page
		if found, err := resume.Load(s.parts, strconv.Itoa(s.pages), &stored); !found || err != nil {
			return false, err
		}
		if err := take(stored); err != nil {
			return false, err
		}
		s.pages, s.warnings, isWhole = s.pages+1, s.warnings+len(stored.Warnings), stored.IsLast
	}
	return true, nil
}

func (s *sketchbook) add(p picture.Picture) {
	s.unsaved, s.bytes = append(s.unsaved, p), s.bytes+len(p.Pixels)
}

func (s *sketchbook) isDue() bool { return s.bytes > mostUnsaved || resume.Due(s.parts) }

// save takes all the job's warnings so far.
func (s *sketchbook) save(warnings []Warning, isLast bool) error {
	if s.unsaved == nil && !isLast {
		return nil
	}
	if err := resume.Store(s.parts, strconv.Itoa(s.pages), page{s.unsaved, warnings[s.warnings:], isLast}); err != nil {
		return err
	}
	*s = sketchbook{parts: s.parts, pages: s.pages + 1, warnings: len(warnings)}
	return nil
}
