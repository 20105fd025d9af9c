package terminal

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/percept-vision/percept/core/experiment"
)

func TestPlainProgressIsOccasionalAndEstimatesWhatIsLeft(t *testing.T) {
	var out strings.Builder
	var clock time.Time
	task := lines{&out, func() time.Time { return clock }}.Start("Training", 3600)
	task.Status("epoch 1/1")
	for range 3600 {
		clock = clock.Add(time.Second)
		task.Advance(1)
	}
	task.End()
	got := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(got) > 60 || got[0] != "Training: 0%, epoch 1/1, about 59m50s left" || got[len(got)-1] != "Training: 3600 pictures in 1h0m" {
		t.Errorf("%q", got)
	}
}

func TestNamesStayText(t *testing.T) {
	var out strings.Builder
	PrintError(&out, errors.New("bad \x1b[2J"))
	NewLogger(&out).Warn("a\x1b[2J")
	task := lines{&out, func() time.Time { return time.Time{} }}.Start("b\r", 1)
	task.End()
	err := Printer{Out: &out}.Predictions([]experiment.Prediction{{File: "a\nb\u202e.png", Label: "\x1b]0;x\a"}}, false)
	if want := "percept: bad �[2J\nwarn: a�[2J\nb�: 0 pictures in 0s\na�b�.png  �]0;x�\n"; err != nil || out.String() != want {
		t.Errorf("%q, %v", out.String(), err)
	}
}
