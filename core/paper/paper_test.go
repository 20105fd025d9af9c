package paper

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

func TestEveryScoreIsThePapers(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("PERCEPT_SHARED"), "papers", "icpnet.txt"))
	if err != nil {
		t.Skip("set PERCEPT_SHARED to a folder with papers/icpnet.txt")
	}
	own := withGamma(Gamma)
	others := []string{"VGG16", "ResNet18", "ResNet101", "ViT-L-16", "Swin-B", "ConvNeXt-B", "MambaOut-B", own}
	checked := map[string]bool{}
	for number, models := range map[int][]string{
		3: {"Group 1", "Group 2", "Group 3", "Group 4", "Group 5", own},
		4: {own, own, own, own, own},
		5: {withGamma(0.004), withGamma(0.008), own, withGamma(0.02), withGamma(0.04)},
		6: append([]string{people, "Group 3"}, others...),
		7: others,
	} {
		table := regexp.MustCompile(fmt.Sprintf(`(?ms)^Table %d\. .*?\n\n(.*?)\n\n`, number)).FindSubmatch(text)[1]
		interval := ""
		for line := range strings.Lines(regexp.MustCompile(`</?b>`).ReplaceAllString(string(table), "")) {
			cells, key := strings.Fields(line), "clean"
			if rest, ok := strings.CutPrefix(cells[0], "I="); ok {
				interval = rest
			}
			if interval != "" {
				key = interval + "_" + strings.ToLower(cells[len(cells)-len(models)-1])
			} else if !strings.Contains(line, "Original") {
				continue
			}
			for i, printed := range cells[len(cells)-len(models):] {
				data, deleted := map[bool]string{false: MNIST, true: Fashion}[number == 7], 0.0
				if number == 4 {
					deleted = []float64{0, 0.1, 0.2, 0.4, 0.8}[i]
				}
				got := find(data, models[i], deleted).at(key)
				want, err := strconv.ParseFloat(printed, 64)
				if (got == nil) != (err != nil) || got != nil && math.Abs(100**got-want) > 1e-9 {
					t.Errorf("Table %d, %s, %s: the paper has %s", number, models[i], key, printed)
				} else if got != nil {
					checked[fmt.Sprint(data, models[i], deleted, key)] = true
				}
			}
		}
	}
	kept := 0
	for _, c := range columns() {
		kept += len(c.accuracies)
	}
	if kept != len(checked) {
		t.Errorf("%d scores are kept, and %d are in the paper", kept, len(checked))
	}
}

func TestARunGetsOnlyItsOwnColumn(t *testing.T) {
	gamma := func(weight float64) map[string]float64 { return map[string]float64{EdgeLoss: weight} }
	for _, trial := range []struct {
		data, backbone string
		options        ports.Options
		losses         map[string]float64
		// want is at I = 4, hor, or 0 for no column.
		want float64
	}{
		{MNIST, ICPNet, nil, gamma(0.01), 0.8127},
		{MNIST, ICPNet, nil, nil, 0.8127},
		{MNIST, ICPNet, ports.Options{"passes": 2.0}, gamma(0.04), 0.1532},
		{MNIST, ICPNet, nil, gamma(0), 0.3136},
		{MNIST, ICPNet, ports.Options{"mfp": false, "fiam": false, "efm": false}, nil, 0.4902},
		{MNIST, ICPNet, ports.Options{"mfp": false}, gamma(0.01), 0},
		{MNIST, ICPNet, ports.Options{"passes": 3}, gamma(0.01), 0},
		{MNIST, "resnet18", nil, nil, 0.098},
		{MNIST, "resnet50", nil, nil, 0},
		{Fashion, "resnet18", nil, nil, 0.1034},
		{Fashion, ICPNet, nil, gamma(0.04), 0.4448},
		{Fashion, ICPNet, nil, gamma(0), 0},
		{"", ICPNet, nil, nil, 0},
	} {
		condition := func(interval int) []results.Condition {
			return []results.Condition{{Interval: float64(interval), Direction: "hor", Paper: new(1.0)}}
		}
		run := results.Run{
			Data: results.Data{Published: trial.data}, Model: results.Model{Backbone: trial.backbone, Options: trial.options},
			Training: results.Training{LossWeights: trial.losses},
			Gratings: &results.Gratings{Conditions: condition(4), Series: []results.Series{
				{Name: results.DeletedLines, Levels: []results.Level{{Value: 0.4, Conditions: condition(6)}}},
			}},
		}
		Attach(&run)
		got, deleted := run.Gratings.Conditions[0], run.Gratings.Series[0].Levels[0].Conditions[0].Paper
		if (got.Paper == nil) != (trial.want == 0) || (run.Paper == nil) != (trial.want == 0) || got.Paper != nil && *got.Paper != trial.want ||
			(got.People != nil) != (trial.data == MNIST) || (deleted != nil && *deleted == 0.7118) != (trial.want == 0.8127) {
			t.Errorf("%+v gave %+v and %+v", trial, run.Paper, got)
		}
	}
}
