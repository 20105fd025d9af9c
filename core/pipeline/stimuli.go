package pipeline

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/study"
)

// imageSet is pictures with their labels.
type imageSet struct {
	features.Pictures
	labels []string
}

// extract is the study's Extract, which also remembers the pictures.
func (p *Pipeline) extract(ctx context.Context, images, name string) (stored features.Stored, err error) {
	var pictures features.Pictures
	if p.scanner != nil {
		pictures = p.scanner.Pictures(images)
		stored, err = p.scanner.Extract(ctx, p.network, images, p.config.LayerNames(), p.lab.Progress)
	} else {
		pictures, stored, err = p.storeImages(ctx, images, name)
	}
	if err != nil {
		return stored, err
	}
	return stored, p.remember(stored.Layers[0].Path, pictures)
}

func (p *Pipeline) remember(location string, pictures features.Pictures) error {
	labels, err := pictures.Labels()
	p.images[location] = imageSet{pictures, labels}
	return err
}

// reader finds a test stimulus's picture among the images or the illusions. It is nil if there is none.
func (p *Pipeline) reader(shown study.Shown) func() (picture.Picture, error) {
	for _, place := range [][2]string{{shown.Location, shown.Stored}, {"", shown.Label}} {
		set := p.images[place[0]]
		if at := slices.Index(set.labels, place[1]); at >= 0 {
			return func() (picture.Picture, error) { return set.Read(at) }
		}
	}
	if s, known := illusion.InName(shown.Label); known {
		return func() (picture.Picture, error) { return s.Draw(illusion.PublishedSize), nil }
	}
	return nil
}

// withTestPictures adds those of every subject's test stimuli that are at hand.
func (p *Pipeline) withTestPictures(others features.Pictures) features.Pictures {
	var names []string
	taken := map[study.Shown]bool{}
	var readers []func() (picture.Picture, error)
	for _, subject := range p.subjects {
		for _, shown := range subject.Stimuli {
			if read := p.reader(shown); read != nil && !taken[shown] {
				taken[shown], names, readers = true, append(names, shown.Label), append(readers, read)
			}
		}
	}
	return features.Join(others, features.Pictures{Names: names, Read: func(index int) (picture.Picture, error) { return readers[index]() }})
}
