package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// drawing is features of one source, ready for the generator.
type drawing struct {
	source Source
	// area and probes are empty for a source that reads no brain data.
	area   string
	probes []int
	layers []ports.Features
	// stimuli has those that each sample stands for.
	stimuli [][]int
}

// draw makes the pictures, and stores, measures and copies each while the next are made.
func (s *subjectRun) draw(ctx context.Context, d drawing) error {
	if len(d.stimuli) == 0 {
		return nil
	}
	var album Album
	var trials []*measured
	var measuring errgroup.Group
	measuring.SetLimit(runtime.GOMAXPROCS(0))
	request := s.request(s.artist, d.layers)
	request.Seed, request.Parts = s.seed(d), resume.Under(s.archive, s.underWay(), string(d.source), d.area)
	request.Begin = func(labels []string, _ reconstruct.Outcome) (err error) {
		if s.config.KeepPictures {
			album, err = s.archive.Album(labels, s.artist.label, string(d.source), s.Subject, d.area)
		}
		return err
	}
	request.Take = func(sample int, p picture.Picture) error {
		for _, stimulus := range d.stimuli[sample] {
			s.columns[stimulus].offer(d, p)
			if s.illusions[stimulus] != nil {
				trial, kept := s.trial(d, sample, stimulus), &measured{Stimulus: stimulus}
				trials = append(trials, kept)
				measuring.Go(func() error { trial.Measure(p); return kept.set(*trial) })
			}
		}
		if album == nil {
			return nil
		}
		return album.Save(sample, p)
	}
	made, err := s.studio(partOf{s.task}).Generate(ctx, request)
	if err = cmp.Or(err, measuring.Wait()); album != nil {
		err = cmp.Or(err, album.Wait())
	}
	if err != nil {
		return fmt.Errorf("from %s: %w", d.source.Words(), err)
	}
	for _, trial := range trials {
		s.made.Trials = append(s.made.Trials, *trial)
	}
	for _, warning := range made.Warnings {
		s.made.Warnings = lists.AppendNew(s.made.Warnings, fmt.Sprintf("For some pictures from %s, %s.", d.source.Words(), warning.Text))
	}
	return nil
}

// trial belongs to no subject if it reads no brain data, and so is summarised and not tested.
func (s *subjectRun) trial(d drawing, sample, stimulus int) *findings.Trial {
	t := &findings.Trial{Place: findings.Place{Area: d.source.Area(d.area)}, Stimulus: *s.illusions[stimulus]}
	if d.probes != nil {
		t.Subject, t.Number = s.Subject, illusion.TrialInName(s.Probes[d.probes[sample]].Name)
	}
	return t
}

// partOf is the progress of work that advances a longer task.
type partOf struct{ ports.Task }

func (p partOf) Start(string, int) ports.Task { return p }
func (partOf) End()                           {}

// The size of a report's galleries.
const (
	picturedSubjects = 2
	picturedOthers   = 12
	picturedTrials   = 3
	thumbnailSide    = 72
)

// pictured is how many trials of a stimulus a gallery has.
func (s Source) pictured() int {
	if s == Decoded {
		return picturedTrials
	}
	return 1
}

// chooseColumns takes every illusion, and some evenly spaced other stimuli.
func (s *subjectRun) chooseColumns() {
	var chosen, others []int
	for i := range s.Stimuli {
		if s.illusions[i] != nil {
			chosen = append(chosen, i)
		} else {
			others = append(others, i)
		}
	}
	for _, i := range append(chosen, lists.Pick(others, lists.Spread(len(others), picturedOthers))...) {
		s.columns[i] = &Column{Label: s.Stimuli[i].Label, Made: map[string][]picture.Picture{}}
	}
}

// offer keeps the first pictures of each source. A stimulus that is not in the gallery has a nil column.
func (c *Column) offer(d drawing, p picture.Picture) {
	if area := d.source.Area(d.area); c != nil && len(c.Made[area]) < d.source.pictured() {
		c.Made[area] = append(c.Made[area], thumbnail(p))
	}
}

func thumbnail(p picture.Picture) picture.Picture {
	return p.ResizeArea(min(p.Width, thumbnailSide), min(p.Height, thumbnailSide))
}

func (s *subjectRun) addGallery() error {
	gallery := Gallery{Subject: s.Subject}
	for i, column := range s.columns {
		if column == nil {
			continue
		}
		gallery.Columns = append(gallery.Columns, column)
		if read := s.reader(s.Stimuli[i]); read != nil {
			p, err := read()
			if err != nil {
				return err
			}
			column.Picture = new(thumbnail(p))
		}
	}
	s.made.Gallery = gallery
	return nil
}
