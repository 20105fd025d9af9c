package benchmark

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/tests/rig"
)

func TestRanksGiveTop1Top5AndTheConfusion(t *testing.T) {
	logits := []float32{1, 3, 3, 2, 0, 0, -1}
	sheet := Sheet{results.Sheet{Forms: make([]results.Form, 1), Responses: make([]results.Response, 8)}, len(logits)}
	for _, truth := range []int{0, 1, 2, 3, 4, 5, 6, 1} {
		sheet.Pictures = append(sheet.Pictures, results.Shown{Truth: truth})
	}
	for index, want := range []int32{4, 1, 2, 3, 5, 6, 7, 1} {
		if sheet.note(index, 0, logits); sheet.Responses[index].Rank != want {
			t.Errorf("picture %d: %+v", index, sheet.Responses[index])
		}
	}
	total := math.E + 2*math.Exp(3) + math.Exp(2) + 2 + 1/math.E
	if first := sheet.Responses[0]; math.Abs(float64(first.AnswerProbability)-math.Exp(3)/total)+math.Abs(float64(first.TruthProbability)-math.E/total) > 1e-7 {
		t.Errorf("%+v", first)
	}
	sheet.Pictures[6].Rejected = true
	score, confusion := sheet.Clean()
	if score.Correct != 2 || score.Total != 7 || *score.Top5 != results.NewScore(6, 7) {
		t.Errorf("%+v, top-5 %+v", score, score.Top5)
	}
	if len(confusion) != 6 || confusion[1] != (results.Cell{Truth: 1, Answer: 1, Count: 2}) || confusion[5] != (results.Cell{Truth: 5, Answer: 1, Count: 1}) {
		t.Error(confusion)
	}
}

func TestRandomLinesCountInTheirOwnLevelAndStayTheSameInASubset(t *testing.T) {
	data, observer := rig.Blocks{0, 0, 1, 0}, memoriser{map[string]int{}, 1}
	set := drawn(data)
	set.Seed = 9
	lines := stimuli.Grating{Interval: 6, Direction: stimuli.UpperRight, Deleted: 0.4, Offset: 1}
	observer.known[string(rig.Must(set.Draw(2, lines))(t).Pixels)] = 1
	directions := []stimuli.Direction{stimuli.Vertical, stimuli.UpperRight}
	battery := stimuli.Battery{Conditions: stimuli.Grid([]float64{6}, directions), Series: []stimuli.Series{stimuli.DeletedLines(6, stimuli.Look{}, []float64{0, 0.4}, directions)}}
	shown := 0
	scored := rig.Must(ShowGratings(t.Context(), observer, set.Part([]int{2, 3}), battery, nil, func(n int) { shown += n }))(t).Gratings(battery)
	level := scored.Series[0].Levels[1]
	if shown != 2*4*2 || scored.Moved.Mean != 0 || level.Published.Mean != 0 || level.Moved.Mean != 0.25 || level.Conditions[1].Moved.Correct != 1 {
		t.Errorf("%d shown: %+v", shown, scored)
	}
}

func TestChunksComeInOrderAndReadOnlyALittleAhead(t *testing.T) {
	const count, most = 100, 8
	var reads atomic.Int64
	damaged := errors.New("damaged")
	var got []uint8
	err := InChunks(count, most, func(index int) (picture.Picture, error) {
		reads.Add(1)
		return picture.Picture{Pixels: []uint8{uint8(index)}}, map[int]error{60: damaged}[index]
	}, func(start int, pictures []picture.Picture) error {
		if start != len(got) || reads.Load() > int64(start+2*most) {
			t.Errorf("%d were read by the chunk at %d", reads.Load(), start)
		}
		for _, p := range pictures {
			got = append(got, p.Pixels...)
		}
		return nil
	})
	if !errors.Is(err, damaged) || len(got) != 56 || !slices.IsSorted(got) {
		t.Error(got, err)
	}
}

func TestACategoryIsItsMembersMeanProbability(t *testing.T) {
	members := 0
	for _, classes := range categories {
		members += len(classes)
	}
	if members != 207 { // as in Geirhos et al.'s mapping
		t.Errorf("%d members", members)
	}
	// One sure dog outweighs the knife in sum, but not in the mean over 109 dogs.
	logits := make([]float32, ImageNetClasses)
	logits[152], logits[499] = 6, 2
	pooled := pool(logits)
	dog, knife := pooled[slices.Index(categoryNames, "dog")], pooled[slices.Index(categoryNames, "knife")]
	if categoryNames[Answer(pooled)] != "knife" || math.Abs(math.Exp(float64(dog-knife))-(math.Exp(6)+108)/109/math.Exp(2)) > 1e-6 {
		t.Error(pooled)
	}
}
