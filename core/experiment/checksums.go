package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// readPictures meets a damaged file now, and not after hours of training. It notes the checksums of
// what the model will be shown, which do not depend on how or where the pictures are stored.
func (l Lab) readPictures(ctx context.Context, s *setup) error {
	sets := map[string][]ports.Dataset{"test pictures": {s.test}}
	if s.validation != nil {
		sets["validation pictures"] = []ports.Dataset{s.validation}
	}
	if s.session.Data != nil {
		sets["training pictures"] = []ports.Dataset{s.session.Data}
	}
	if g := s.exam.gratings; g != nil && g.set.ReadyMade() {
		for _, name := range slices.Sorted(maps.Keys(g.set.Stored)) {
			sets["gratings"] = append(sets["gratings"], g.set.Stored[name])
		}
	} else if g != nil && g.masks != nil && g.masks.Source == results.FolderMasks {
		sets["masks"] = []ports.Dataset{g.set.Figures}
	}
	total := 0
	for _, data := range slices.Concat(slices.Collect(maps.Values(sets))...) {
		total += data.Len()
	}
	task := l.Progress.Start("Reading", total)
	defer task.End()
	s.checksums = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		sum := sha256.New()
		for _, data := range sets[name] {
			if err := writePictures(ctx, sum, data, task); err != nil {
				return err
			}
		}
		s.checksums[name] = hex.EncodeToString(sum.Sum(nil))
	}
	return nil
}

func writePictures(ctx context.Context, out io.Writer, data ports.Dataset, task ports.Task) error {
	fmt.Fprintf(out, "%q\n", data.Classes())
	return benchmark.InChunks(data.Len(), benchmark.Chunk, data.Picture, func(start int, pictures []picture.Picture) error {
		for i, p := range pictures {
			fmt.Fprintf(out, "%q %d %d %d %d\n", data.Name(start+i), data.Label(start+i), p.Width, p.Height, p.Channels)
			_, _ = out.Write(p.Pixels)
		}
		task.Advance(len(pictures))
		return ctx.Err()
	})
}

// pin holds the run to its pictures, its weights, the files that its plugins read, and the plugins.
func (l Lab) pin(from Sources, archive Archive) step {
	return func(ctx context.Context, s *setup) error {
		if err := s.sumWeights(s.checksums, "weights"); err != nil {
			return err
		}
		for _, other := range s.beside {
			if err := other.sumWeights(s.checksums, "weights of "+other.config.Weights); err != nil {
				return err
			}
		}
		if err := l.sumOptions(ctx, s, from); err != nil {
			return err
		}
		if err := archive.Pin(s.checksums); err != nil {
			return err
		}
		return archive.PinPlugins(l.Plugins.Used())
	}
}

// sumWeights is not reconstruct.PinNetwork, as a study's is: stored runs are held to each of the two sums.
func (s *setup) sumWeights(checksums map[string]string, name string) error {
	if m, ok := s.network.(*model.Model); ok && !s.config.Trains() {
		sum := sha256.New()
		err := resume.WriteArrays(sum, m.Names(), m.Get)
		checksums[name] = hex.EncodeToString(sum.Sum(nil))
		return err
	}
	traits := s.network.Traits()
	if traits.Digest != "" {
		checksums[name] = traits.Digest
	}
	maps.Copy(checksums, traits.CodeChecksums(name))
	return nil
}

// sumOptions covers each option that its plugin calls a path, if anything is there. A classifier's record
// names them by their keys in the config, where a study's names them by their files.
func (l Lab) sumOptions(ctx context.Context, s *setup, from Sources) error {
	type user struct {
		kind ports.Kind
		Plugin
	}
	users := map[string]user{"backbone": {ports.KindBackbone, s.config.Backbone}, "teacher": {ports.KindTeacher, s.config.Teacher}}
	users["observer"] = user{ports.KindObserver, Plugin{s.config.Observer.Name, s.config.Observer.Options}}
	for name, loss := range s.config.Losses {
		users["losses."+name] = user{ports.KindLoss, Plugin{Name: name, Options: loss.Options}}
	}
	for section, plugin := range users {
		if plugin.Name == "" {
			continue
		}
		manifest, err := l.Plugins.Describe(ctx, plugin.kind, plugin.Name)
		if err != nil {
			return err
		}
		for _, option := range manifest.Options {
			path, _ := plugin.Options[option.Name].(string)
			if _, absent := os.Stat(path); option.Type != ports.OptionPath || absent != nil {
				continue
			}
			key := section + ".options." + option.Name
			if s.checksums[key], err = from.Checksum(ctx, path); err != nil {
				return ports.BadInput("%s: %w", key, err)
			}
		}
	}
	return nil
}
