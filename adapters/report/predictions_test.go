package report

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/results"
)

func TestPredictionsHaveARowForEachStimulusAndKeepNamesAsText(t *testing.T) {
	right := results.Response{Answer: 1, Rank: 1, AnswerProbability: 0.7, TruthProbability: 0.7}
	wrong := results.Response{Rank: 2, AnswerProbability: 0.75, TruthProbability: 0.25}
	predictions := results.Predictions{Classes: []string{"cat", "=dog"}, Sheets: []results.Sheet{
		{Pictures: []results.Shown{{Name: "a, b.png", Truth: 1}}, Forms: []results.Form{{}}, Responses: []results.Response{right}},
		{
			Pictures:  []results.Shown{{Name: "@c.png", Truth: 1, Rejected: true}},
			Forms:     []results.Form{{Condition: "ag_i4_hor"}, {Condition: "ag_i4_hor", Offset: 1}},
			Responses: []results.Response{right, wrong},
		},
	}}
	const want = `picture,condition,offset,truth,answer,correct,truth_rank,answer_probability,truth_probability,kept,version
"a, b.png",clean,,'=dog,'=dog,1,1,0.7,0.7,1,1
'@c.png,ag_i4_hor,0,'=dog,'=dog,1,1,0.7,0.7,0,1
'@c.png,ag_i4_hor,1,'=dog,cat,0,2,0.75,0.25,0,1
`
	var got strings.Builder
	if err := writePredictions(&got, predictions); err != nil || got.String() != want {
		t.Error(got.String(), err)
	}
}
