package runfolder

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// The first release wrote this folder, with Table 6 beside a run whose γ is 0.02.
const firstRelease = "testdata/version1"

func TestARunOfTheFirstReleaseGetsItsOwnColumn(t *testing.T) {
	comparison := rig.Must(Compare([]string{firstRelease, firstRelease + "/results.json"}, nil))(t)
	setting := comparison.Settings[0]
	score := setting.Find(compare.Key{Measure: compare.Gratings, Interval: 4, Direction: "hor"})
	if len(setting.Seeds) != 1 || len(setting.Scores) != 26 || *score.Paper != 0.6034 || *score.People != 0.9833 || score.Moved == nil {
		t.Errorf("%+v", comparison)
	}
	folder := t.TempDir()
	for range 2 {
		if err := rig.Must(ClaimOverview(folder, ""))(t).Save(comparison); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnObserversRunGainsNoLosses(t *testing.T) {
	folder := t.TempDir()
	_ = os.WriteFile(filepath.Join(folder, "results.json"), rig.Must(os.ReadFile(firstRelease+"/results.json"))(t), 0o600)
	_ = os.WriteFile(filepath.Join(folder, configFile), []byte("observer: {name: mine}\ndata: {name: mnist-sample}\n"), 0o600)
	if weights := rig.Must(read(folder))(t).Run.Training.LossWeights; weights != nil {
		t.Error(weights)
	}
}

func TestWhatIsNoFinishedRunIsNamed(t *testing.T) {
	scores := string(rig.Must(os.ReadFile(firstRelease + "/results.json"))(t))
	for want, files := range map[string]map[string]string{
		"not that of its results": {"results.json": scores, configFile: "kind: reconstruction\ntraining: {brain: x.npy, features: y.npy}\ngenerators: {gan: {checkpoint: g.pt}}\n"},
		"holds no run":            {"notes.txt": ""},
		"no run has finished":     {configFile: "", weightsFile: ""},
		"version 2":               {"results.json": `{"version": 2}`},
		"lacks scores":            {"results.json": `{"version": 1}`},
		"damaged":                 {"results.json": `{"version": 1, "cle`},
	} {
		folder := t.TempDir()
		for name, text := range files {
			_ = os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)
		}
		if _, err := Compare([]string{folder}, nil); !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSamplesReadBackAsTheyWere(t *testing.T) {
	grey := picture.Picture{Width: 2, Height: 1, Channels: 1, Pixels: []uint8{0, 255}}
	colour := picture.Picture{Width: 1, Height: 1, Channels: 3, Pixels: []uint8{1, 2, 3}}
	samples := []results.Sample{
		{Caption: "a", Form: results.AsMoved, Stimulus: grey, Edges: &grey, Truth: "1", Answer: "2", Explanations: []results.Explanation{{Layer: "../x", Picture: colour}}},
		{Caption: "b", Stimulus: grey},
	}
	folder := t.TempDir()
	if err := writeSamples(folder, samples); err != nil {
		t.Fatal(err)
	}
	if got := rig.Must(readSamples(folder))(t); !reflect.DeepEqual(got, samples) {
		t.Errorf("%+v", got)
	}
}
