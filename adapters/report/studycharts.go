package report

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/study"
)

// subjectStyles is how many subjects have a mark of their own.
const subjectStyles = 8

// studyPanels is a chart for each measure, with one legend.
type studyPanels struct {
	Charts []chart
	Legend chart
}

// ByArea sets a layer's areas side by side.
func (p studyPage) ByArea(layer string, trials study.Trials) studyPanels {
	return p.panels(p.Areas, trials, func(subject, area string) study.Cell { return study.Cell{Subject: subject, Area: area, Layer: layer} })
}

// ByLayer sets an area's layers side by side.
func (p studyPage) ByLayer(area string, trials study.Trials) studyPanels {
	var layers []string
	for _, layer := range p.Layers {
		layers = append(layers, layer.Name)
	}
	return p.panels(layers, trials, func(subject, layer string) study.Cell { return study.Cell{Subject: subject, Area: area, Layer: layer} })
}

func (p studyPage) panels(columns []string, trials study.Trials, cell func(subject, column string) study.Cell) (panels studyPanels) {
	for _, measure := range p.Measures() {
		c := chart{Title: p.Title(measure), X: axis{from: -0.5, to: float64(len(columns)) - 0.5}}
		for x, name := range columns {
			c.X.Ticks = append(c.X.Ticks, tick{float64(x), name})
		}
		points := func(subject string, predictor study.Predictor, offset float64) (line []point) {
			for x, column := range columns {
				if s := p.scores[scoreKey{cell(subject, column), trials, predictor, measure}]; s != nil && s.Value != nil {
					line = append(line, point{X: float64(x) + offset, Y: s.Value.Mean, Low: s.Value.Low, High: s.Value.High})
				}
			}
			return line
		}
		// The subjects stand on the left of each column, and the baselines on the right.
		for i, subject := range p.Subjects {
			offset := -0.36 + 0.5*(float64(i)+0.5)/float64(len(p.Subjects))
			c.add(series{Name: subject.Name, Style: settingStyle(i % subjectStyles), Marked: true, Points: points(subject.Name, study.Decoded, offset)})
		}
		for i, baseline := range p.Predictors[1:] {
			var all []point
			for _, subject := range p.Subjects {
				all = append(all, points(subject.Name, baseline, 0.2+0.08*float64(i))...)
			}
			name := p.Title(baseline)
			if len(p.Subjects) > 1 {
				name, all = fmt.Sprint(name, ", over subjects"), meansAtEachPlace(all)
			}
			c.add(series{Name: name, Style: string(baseline), Marked: true, Points: all})
		}
		if len(c.Series) == 0 {
			continue
		}
		if c.Y = rangeOf(c.Series); measure == fidelity.Identification {
			c.Y, c.Chance = accuracyAxis(), 0.5
		}
		if panels.Charts = append(panels.Charts, c); len(c.Series) >= len(panels.Legend.Series) {
			panels.Legend = c
		}
	}
	return panels
}

func meansAtEachPlace(points []point) (means []point) {
	heights := map[float64][]float64{}
	for _, p := range points {
		if heights[p.X] == nil {
			means = append(means, point{X: p.X})
		}
		heights[p.X] = append(heights[p.X], p.Y)
	}
	for i := range means {
		means[i].Y = stat.Mean(heights[means[i].X], nil)
	}
	return means
}

// rangeOf covers 0, and every point with its bar.
func rangeOf(all []series) axis {
	var from, to float64
	for _, s := range all {
		for _, p := range s.Points {
			from, to = min(from, p.Y, p.Low), max(to, p.Y, p.High)
		}
	}
	return roundAxis("", from, to)
}
