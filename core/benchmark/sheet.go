package benchmark

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stats"
	"github.com/percept-vision/percept/ports"
)

// Sheet is an observer's responses, from which every score is counted. Rejected pictures do not count.
type Sheet struct {
	results.Sheet
	classes int
}

func newSheet(observer ports.Observer, data ports.Dataset, forms []results.Form) (Sheet, error) {
	if data.Len() == 0 {
		return Sheet{}, ports.BadInput("there are no pictures to score")
	}
	if !slices.Equal(observer.Classes(), data.Classes()) {
		return Sheet{}, errors.New("the data's classes are not numbered as the model's are")
	}
	sheet := results.Sheet{Pictures: make([]results.Shown, data.Len()), Forms: forms, Responses: make([]results.Response, data.Len()*len(forms))}
	for index := range sheet.Pictures {
		sheet.Pictures[index] = results.Shown{Name: data.Name(index), Truth: data.Label(index)}
	}
	return Sheet{sheet, len(data.Classes())}, nil
}

// note ranks equal logits in the order of their classes, as Answer does.
func (s Sheet) note(index, form int, logits []float32) {
	truth, answer := s.Pictures[index].Truth, Answer(logits)
	rank, probability := 1, Softmax(logits)
	for class, logit := range logits {
		if logit > logits[truth] || logit == logits[truth] && class < truth {
			rank++
		}
	}
	s.Row(index)[form] = results.Response{
		Answer: int32(answer), Rank: int32(rank), AnswerProbability: float32(probability(answer)), TruthProbability: float32(probability(truth)),
	}
}

// rows yields the true class and the responses of each picture that counts.
func (s Sheet) rows(yield func(truth int, row []results.Response) bool) {
	for index, shown := range s.Pictures {
		if !shown.Rejected && !yield(shown.Truth, s.Row(index)) {
			return
		}
	}
}

// tally counts, for each picture, the forms in which its class is among the first few answers.
func (s Sheet) tally(forms []int, first int32) (right []int) {
	for _, row := range s.rows {
		count := 0
		for _, form := range forms {
			if rank := row[form].Rank; rank >= 1 && rank <= first {
				count++
			}
		}
		right = append(right, count)
	}
	return right
}

const top5 = 5

// score counts every stimulus in some forms. One form has Wilson's interval. Several show the same
// pictures, so they have that of the mean over pictures.
func (s Sheet) score(forms ...int) results.Score {
	within := func(first int32) results.Score {
		right, correct := s.tally(forms, first), 0
		for _, count := range right {
			correct += count
		}
		score := results.NewScore(correct, len(right)*len(forms))
		if len(forms) > 1 {
			mean := estimate(right, len(forms), 0)
			score.Low, score.High = mean.Low, mean.High
		}
		return score
	}
	score := within(1)
	if s.classes > top5 {
		score.Top5 = new(within(top5))
	}
	return score
}

// difference is the accuracy in some forms less that in as many others, paired by picture.
func (s Sheet) difference(forms, less []int) results.Estimate {
	within := func(first int32) results.Estimate {
		change := s.tally(forms, first)
		for i, count := range s.tally(less, first) {
			change[i] -= count
		}
		return estimate(change, len(forms), -1)
	}
	difference := within(1)
	if s.classes > top5 {
		difference.Top5 = new(within(top5))
	}
	return difference
}

func (s Sheet) confusion(forms []int) (confusion results.Confusion) {
	counts := map[[2]int]int{}
	for truth, row := range s.rows {
		for _, form := range forms {
			counts[[2]int{truth, int(row[form].Answer)}]++
		}
	}
	for cell, count := range counts {
		confusion = append(confusion, results.Cell{Truth: cell[0], Answer: cell[1], Count: count})
	}
	slices.SortFunc(confusion, func(a, b results.Cell) int { return cmp.Or(a.Truth-b.Truth, a.Answer-b.Answer) })
	return confusion
}

// Clean scores a sheet from ShowClean.
func (s Sheet) Clean() (results.Score, results.Confusion) { return s.score(0), s.confusion([]int{0}) }

// estimate averages count / conditions over the pictures, with Student's interval kept within
// [least, 1].
func estimate[N int | float64](counts []N, conditions int, least float64) results.Estimate {
	return interval(counts, conditions, least, stats.Tail95, len(counts))
}

// interval is estimate at any confidence, as if the mean were of only so many pictures.
func interval[N int | float64](counts []N, conditions int, least, tail float64, pictures int) results.Estimate {
	var sum, squares N
	for _, count := range counts {
		sum, squares = sum+count, squares+count*count
	}
	n, trusted, scale := float64(len(counts)), float64(pictures), float64(conditions)
	mean, scatter := float64(sum)/(n*scale), float64(squares)-float64(sum)*float64(sum)/n
	if pictures < 2 || slices.Min(counts) == slices.Max(counts) || scatter <= 0 {
		low, high := stats.Unanimous(tail, trusted, mean, least, 1)
		return results.Estimate{Mean: mean, Low: low, High: high}
	}
	reach := stats.Student(tail, trusted) * math.Sqrt(scatter/(n-1)/trusted) / scale
	return results.Estimate{Mean: mean, Low: max(least, mean-reach), High: min(1, mean+reach)}
}
