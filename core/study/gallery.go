package study

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
)

// picturedStimuli fill one row of the report.
const picturedStimuli = 12

// picture gives the first scored probe of some evenly spaced stimuli.
func (s sheet) picture() (probes []int) {
	for _, stimulus := range lists.Spread(len(s.stimuli), picturedStimuli) {
		probes = append(probes, slices.Index(s.shown, stimulus))
	}
	return probes
}

// addGallery adds a tally's areas to its layer's gallery, with the first of their shuffles.
func (r *subjectRun) addGallery(t *tally, layer int) {
	if t.pictured == nil {
		return
	}
	all := slices.Concat(t.truePixels...)
	black, white := slices.Min(all), slices.Max(all)
	draw := func(rows [][]float32) (pictures []picture.Picture) {
		for _, values := range rows {
			pictures = append(pictures, r.config.Layers[layer].draw(values, black, white))
		}
		return pictures
	}
	own := Gallery{Subject: r.sub.name, Layer: r.layers[layer].Name, Trials: t.trials, Stimuli: draw(t.truePixels)}
	at := slices.IndexFunc(r.Galleries, func(g Gallery) bool { return g.Trials == own.Trials })
	if at < 0 {
		at, r.Galleries = len(r.Galleries), append(r.Galleries, own)
	}
	// The means are the same for every area, and come last.
	rows := slices.DeleteFunc(r.Galleries[at].Rows, func(row GalleryRow) bool { return row.Area == "" })
	for e, entrant := range t.entrants {
		if e > 0 && entrant.predictor == t.entrants[e-1].predictor {
			continue
		}
		row := GalleryRow{Predictor: entrant.predictor, Pictures: draw(entrant.pixels)}
		if entrant.area != noArea {
			row.Area = r.config.Areas[entrant.area].Name
		}
		rows = append(rows, row)
	}
	r.Galleries[at].Rows = rows
}

func (l Layer) draw(values []float32, black, white float32) picture.Picture {
	shape := slices.Concat([]int{1}, l.Picture)[len(l.Picture)-2:]
	channels, height, width := shape[0], shape[1], shape[2]
	p := picture.New(width, height, channels)
	for i := range p.Pixels {
		channel, x, y := i%channels, i/channels%width, i/channels/width
		place := y*width + x
		if l.ColumnMajor {
			place = x*height + y
		}
		if white > black {
			p.Pixels[i] = uint8(math.Round(255 * float64(min(1, max(0, (values[channel*height*width+place]-black)/(white-black))))))
		}
	}
	return p
}
