package benchmark

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// offsets counts the positions of each grating: as published, and moved by one pixel.
const offsets = 2

// GratingsPerPicture is how many stimuli the battery draws from each picture.
func GratingsPerPicture() int { return offsets * len(stimuli.Conditions()) }

// Gratings scores every picture in every condition, as published and moved by one pixel. The
// gratings are drawn at the observer's size, since resizing would blur their lines. It calls
// advance after each stimulus.
func Gratings(ctx context.Context, observer ports.Observer, data ports.Dataset, advance func(pictures int)) (results.Gratings, error) {
	if err := checkData(observer, data); err != nil {
		return results.Gratings{}, err
	}
	conditions := stimuli.Conditions()
	var textures []ports.Textures
	for _, grating := range conditions {
		for offset := range offsets {
			textures = append(textures, grating.Moved(offset).Textures(observer.Size()))
		}
	}
	byCondition, byPicture := make([][offsets]int, len(conditions)), make([][offsets]int, data.Len())
	polarity, err := stimuli.PolarityOf(data)
	if err != nil {
		return results.Gratings{}, err
	}
	err = respondToFigures(ctx, observer, data, polarity, textures, func(index, drawn int, logits []float32) error {
		if Answer(logits) == data.Label(index) {
			byCondition[drawn/offsets][drawn%offsets]++
			byPicture[index][drawn%offsets]++
		}
		advance(1)
		return nil
	})
	if err != nil {
		return results.Gratings{}, err
	}

	battery := results.Gratings{
		Pictures:    data.Len(),
		DarkFigures: polarity == stimuli.DarkFigure,
		Published:   estimate(byPicture, len(conditions), 0, func(right [offsets]int) int { return right[0] }),
		Moved:       estimate(byPicture, len(conditions), 0, func(right [offsets]int) int { return right[1] }),
		Difference:  estimate(byPicture, len(conditions), -1, func(right [offsets]int) int { return right[1] - right[0] }),
	}
	for i, grating := range conditions {
		battery.Conditions = append(battery.Conditions, results.Condition{
			Interval: grating.Interval, Direction: string(grating.Direction),
			Published: results.NewScore(byCondition[i][0], data.Len()), Moved: results.NewScore(byCondition[i][1], data.Len()),
		})
	}
	return battery, nil
}

// estimate averages count / conditions over the pictures, with Student's interval kept within
// [least, 1].
func estimate(byPicture [][offsets]int, conditions int, least float64, count func([offsets]int) int) results.Estimate {
	var sum, squares int
	for _, right := range byPicture {
		sum, squares = sum+count(right), squares+count(right)*count(right)
	}
	n, scale := float64(len(byPicture)), float64(conditions)
	mean, scatter := float64(sum)/(n*scale), float64(squares)-float64(sum)*float64(sum)/n
	if scatter <= 0 {
		// Pictures that all agree show no spread, but a share this large could differ unseen.
		unseen := 1 - math.Pow(0.025, 1/n)
		return results.Estimate{Mean: mean, Low: mean - unseen*(mean-least), High: mean + unseen*(1-mean)}
	}
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * math.Sqrt(scatter/(n-1)/n) / scale
	return results.Estimate{Mean: mean, Low: max(least, mean-reach), High: min(1, mean+reach)}
}
