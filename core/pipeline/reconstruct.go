package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"path"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// subjectRun is one generator's work on one subject.
type subjectRun struct {
	*Pipeline
	study.Outputs
	artist *artist
	task   ports.Task
	made   drawingRecord
	// illusions and columns have each stimulus's entry in the catalogue and in the gallery, or nil.
	illusions []*illusion.Stimulus
	columns   []*Column
	// references has the deviation to which each of the artist's layers is rescaled.
	references []float64
	// shapes are the network's for those layers, since stored features may be flattened. They are nil if there is no network.
	shapes [][]int
}

// reconstruct takes a generator through the subjects that are left to it.
func (p *Pipeline) reconstruct(ctx context.Context, a *artist) error {
	left, err := p.subjectRunsLeft(a)
	if left == nil {
		return err
	}
	task := p.lab.Progress.Start("Reconstructing with "+a.label, picturesOf(left...))
	defer task.End()
	for i := 0; i < len(left) && err == nil; i++ {
		left[i].task = task
		err = left[i].run(ctx)
	}
	return err
}

func (p *Pipeline) subjectRuns(a *artist) (all []*subjectRun) {
	for _, subject := range p.subjects {
		s := &subjectRun{Pipeline: p, Outputs: subject, artist: a, illusions: make([]*illusion.Stimulus, len(subject.Stimuli))}
		for i, shown := range subject.Stimuli {
			if stimulus, known := illusion.InName(shown.Label); known {
				s.illusions[i] = &stimulus
			}
		}
		if s.columns = make([]*Column, len(subject.Stimuli)); slices.Index(p.config.decoding().Subjects, subject.Subject) < picturedSubjects {
			s.chooseColumns()
		}
		all = append(all, s)
	}
	return all
}

func (p *Pipeline) subjectRunsLeft(a *artist) (left []*subjectRun, err error) {
	for _, s := range p.subjectRuns(a) {
		if lacks, err := p.lab.Share.Lacks(p.archive, s.part()); err != nil {
			return nil, err
		} else if lacks {
			left = append(left, s)
		}
	}
	return left, nil
}

func picturesOf(subjectRuns ...*subjectRun) (pictures int) {
	for _, s := range subjectRuns {
		pictures += len(s.withFeatures()) + s.folds() + len(s.config.decoding().Areas)*(len(s.drawn(Decoded))+len(s.drawn(Shuffled))+len(s.drawn(Noise)))
	}
	return pictures
}

func (s *subjectRun) part() string { return drawingPart(s.Subject, s.artist.label) }

// underWay is the key of the pictures that a subjectRun keeps until it is finished.
func (s *subjectRun) underWay() string { return path.Join("pictures", s.Subject, s.artist.label) }

func (s *subjectRun) folds() int { return s.Probes[len(s.Probes)-1].Fold + 1 }

func (s *subjectRun) withFeatures() []int {
	return slices.DeleteFunc(lists.Sequence(len(s.Stimuli)), func(i int) bool { return !s.Stimuli[i].HasFeatures })
}

func (s *subjectRun) probesWhere(keep func(stimulus int) bool) []int {
	return slices.DeleteFunc(lists.Sequence(len(s.Probes)), func(i int) bool { return !keep(s.Probes[i].Stimulus) })
}

// withoutIllusion lists the probes whose errors are the noise.
func (s *subjectRun) withoutIllusion() []int {
	probes := s.probesWhere(func(i int) bool { return s.Stimuli[i].HasFeatures })
	var labels []string
	for _, shown := range lists.Pick(s.Stimuli, s.stimuliOf(probes)) {
		labels = append(labels, shown.Label)
	}
	return lists.Pick(probes, reconstruct.WithoutIllusion(labels))
}

// drawn lists the probes that get a picture: all that are kept or measured, and those in the gallery.
func (s *subjectRun) drawn(source Source) []int {
	if source == Noise && len(s.withoutIllusion()) < 2 {
		return nil
	}
	turns := map[int]int{}
	return s.probesWhere(func(i int) bool {
		turns[i]++
		isWanted := s.illusions[i] != nil || s.columns[i] != nil && turns[i] <= source.pictured() || source == Decoded && s.config.KeepPictures
		return isWanted && (source != Noise || s.Stimuli[i].HasFeatures)
	})
}

func (s *subjectRun) stimuliOf(probes []int) (stimuli []int) {
	for _, probe := range lists.Pick(s.Probes, probes) {
		stimuli = append(stimuli, probe.Stimulus)
	}
	return stimuli
}

func (s *subjectRun) run(ctx context.Context) error {
	if len(s.withoutIllusion()) < 2 {
		s.made.Warnings = []string{"There is no noise control, which needs two test trials without an illusion whose true features are known."}
	}
	if err := s.findReferences(ctx); err != nil {
		return err
	}
	if err := s.drawWithoutBrain(ctx); err != nil {
		return fmt.Errorf("subject %s: %w", s.Subject, err)
	}
	for number, area := range s.config.decoding().Areas {
		if err := s.drawArea(ctx, number, area.Name); err != nil {
			return fmt.Errorf("subject %s, area %s: %w", s.Subject, area.Name, err)
		}
	}
	if err := s.addGallery(); err != nil {
		return err
	}
	if err := resume.Store(s.archive, s.part(), s.made); err != nil {
		return err
	}
	return s.archive.Forget(s.underWay())
}

func (s *subjectRun) findReferences(ctx context.Context) (err error) {
	if s.shapes = make([][]int, len(s.artist.names)); s.network != nil {
		if s.shapes, err = features.Shapes(ctx, s.network, s.artist.names); err != nil {
			return err
		}
	}
	for i, name := range s.artist.names {
		reference := cmp.Or(s.artist.deviations[name], s.artist.weights.Deviations[name])
		if reference == 0 && s.config.Rescale.Method != reconstruct.AsTheyAre {
			if reference, err = reconstruct.DeviationOf(ctx, s.Learnt(s.artist.layers[i], 0), s.shapes[i]...); err != nil {
				return err
			}
		}
		s.references = append(s.references, reference)
	}
	return nil
}

// rescaled takes features of the artist's layer i.
func (s *subjectRun) rescaled(i int, source ports.Features) ports.Features {
	return reconstruct.Rescaled(source, s.shapes[i], s.config.Rescale.Method, s.references[i])
}

func (s *subjectRun) drawWithoutBrain(ctx context.Context) error {
	truth, mean := drawing{source: True}, drawing{source: TrainingMean, stimuli: make([][]int, s.folds())}
	truth.stimuli = decoding.Singly(s.withFeatures())
	for _, probe := range s.Probes {
		if !slices.Contains(mean.stimuli[probe.Fold], probe.Stimulus) {
			mean.stimuli[probe.Fold] = append(mean.stimuli[probe.Fold], probe.Stimulus)
		}
	}
	for i, layer := range s.artist.layers {
		means, err := s.TrainingMean(ctx, layer)
		if err != nil {
			return err
		}
		truth.layers, mean.layers = append(truth.layers, s.True(layer, s.withFeatures())), append(mean.layers, s.rescaled(i, means))
	}
	if err := s.draw(ctx, truth); err != nil {
		return err
	}
	return s.draw(ctx, mean)
}

func (s *subjectRun) drawArea(ctx context.Context, number int, area string) error {
	drawings := map[Source]*drawing{}
	sources := []Source{Decoded, Noise, Shuffled}
	for _, source := range sources {
		probes := s.drawn(source)
		drawings[source] = &drawing{source: source, area: area, probes: probes, stimuli: decoding.Singly(s.stimuliOf(probes))}
	}
	for i, layer := range s.artist.layers {
		whole := map[Source]ports.Features{}
		for source, predictor := range map[Source]study.Predictor{Decoded: study.Decoded, Shuffled: study.Shuffled} {
			predicted, err := s.Predicted(ctx, number, layer, predictor)
			if err != nil {
				return err
			}
			defer predicted.Close()
			d := drawings[source]
			whole[source] = s.rescaled(i, predicted)
			d.layers = append(d.layers, reconstruct.Choose(whole[source], d.probes))
		}
		if d := drawings[Noise]; len(d.probes) > 0 {
			noisy, err := s.noisy(ctx, layer, whole[Decoded], *d)
			if err != nil {
				return fmt.Errorf("the noise control: %w", err)
			}
			d.layers = append(d.layers, noisy)
		}
	}
	for _, source := range sources {
		if err := s.draw(ctx, *drawings[source]); err != nil {
			return err
		}
	}
	return nil
}

// noisy adds the errors of some decoded trials, once they are rescaled, to the true features of a drawing's probes.
func (s *subjectRun) noisy(ctx context.Context, layer int, decoded ports.Features, d drawing) (ports.Features, error) {
	plain := s.withoutIllusion()
	errors, err := reconstruct.DecodingErrors(ctx, inOrder{reconstruct.Choose(decoded, plain)}, inOrder{s.True(layer, s.stimuliOf(plain))})
	if err != nil {
		return nil, err
	}
	return reconstruct.Noisy(s.True(layer, s.stimuliOf(d.probes)), errors, 1, s.seed(d, layer))
}

// seed gives each subject, area and source random numbers of its own.
func (s *subjectRun) seed(d drawing, more ...any) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, s.config.Seed, s.Subject, d.area, d.source, more)
	return hash.Sum64()
}

// inOrder hides the labels of features, so that they are matched by their order.
type inOrder struct{ ports.Features }

func (f inOrder) Layout() ports.FeatureLayout {
	layout := f.Features.Layout()
	layout.Labels = nil
	return layout
}
