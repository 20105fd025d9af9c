package e2e

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/tests/rig"
)

// oracle is what FastL2LiR and bdpy's measures make of the data in testdata/study.zip.
type oracle struct {
	Archive []oracleScores
	Nested  struct {
		oracleScores
		Chosen [][2]float64
	}
}

type oracleScores struct {
	Subject, Area string
	Trials        study.Trials
	Scores        map[fidelity.Measure]float64
}

const nested = `
kind: decoding
training: {brain: "nested.npz:x", features: "nested.npz:y", first: 24, runs: run}
evaluation: {trials: single}
`

// newStudyDesk has the simulated data, nested.yaml, and the repository's decoding configs.
func newStudyDesk(t *testing.T) (d desk, expected oracle) {
	d = newDesk(t)
	packed := rig.Must(zip.OpenReader("testdata/study.zip"))(t)
	defer packed.Close()
	if err := cmp.Or(os.CopyFS(d.folder, packed), os.CopyFS(d.folder, os.DirFS("../../configs/decoding")), json.Unmarshal([]byte(d.read("expected.json")), &expected)); err != nil {
		t.Fatal(err)
	}
	d.write("nested.yaml", []byte(nested))
	return d, expected
}

func scoreOf(d desk, found study.Results, of oracleScores, predictor study.Predictor, measure fidelity.Measure) study.Score {
	d.Helper()
	at := slices.IndexFunc(found.Scores, func(s study.Score) bool {
		return s.Subject == cmp.Or(of.Subject, "S1") && s.Area == cmp.Or(of.Area, "all") && s.Trials == cmp.Or(of.Trials, study.Single) && s.Predictor == predictor && s.Measure == measure
	})
	if at < 0 {
		d.Fatalf("there is no %s of %s in %+v", measure, predictor, of)
	}
	return found.Scores[at]
}

func expectScores(d desk, found study.Results, predictor study.Predictor, want oracleScores, tolerance float64) {
	d.Helper()
	for measure, value := range want.Scores {
		if got := scoreOf(d, found, want, predictor, measure).Value; got == nil || !(math.Abs(got.Mean-value) <= tolerance) {
			d.Errorf("%s %s %s %s: %s is %+v, want %g", want.Subject, want.Area, want.Trials, predictor, measure, got, value)
		}
	}
}

func TestThePapersStudyOnSimulatedFilesOfItsLayout(t *testing.T) {
	if err := hdf5.Load(); err != nil {
		t.Skip(err)
	}
	d, expected := newStudyDesk(t)
	const paper = "illusion-paper.yaml --set data.path=archive --set subjects=[S1,S6]"
	d.finish(d.start("check illusion-paper.yaml"), 2, "--set data.path=PATH")
	d.finish(d.start("run "+paper+" --out refused --set evaluation.allow_unscored=false"), 2, "subject S1: test, part 1", `"natural`)
	if d.has("refused") {
		t.Error("a refused study left its folder")
	}
	if forecast := ask[study.Forecast](d, "check "+paper); forecast.Seconds <= 0 || forecast.Subjects[1].Training != (study.Size{Samples: 54, Stimuli: 24}) {
		t.Errorf("%+v", forecast)
	}
	found := ask[study.Results](d, "run "+paper+" --out paper")
	for _, want := range expected.Archive {
		expectScores(d, found, study.Decoded, want, 1e-4)
	}
	// The simulated PPA carries nothing.
	for area, want := range map[string]bool{"VC": false, "PPA": true} {
		if got := scoreOf(d, found, oracleScores{Area: area}, study.TrainingMean, fidelity.Profile); got.Unbeaten() != want {
			t.Errorf("%s leads the training mean by %+v", area, got.Lead)
		}
	}
	if page := d.read("paper/report.html"); !strings.Contains(page, "does not beat shuffled labels") || !strings.Contains(page, "8 test samples have no true features") {
		t.Error("the report lacks a warning")
	}

	d.run("decode predict --model paper/decoders/fc6/S6/V4.decoder --brain archive/fmri/test/S6_Illusion.h5 --out again")
	for _, name := range []string{"illusion0_trial03.mat", "natural1_trial01.mat"} {
		if d.read("again/"+name) != d.read("paper/decoded_features/single/fc6/S6/V4/"+name) {
			t.Errorf("the stored decoder gives another %s", name)
		}
	}
	d.run("run paper/config.yaml --out repeat --threads 1")
	for _, name := range []string{"results.json", "scores.csv", "report.html", "config.yaml", "decoded_features/averaged/fc6/S1/VC/natural0.mat"} {
		if d.read("paper/"+name) != d.read("repeat/"+name) {
			t.Errorf("the resolved config gives another %s", name)
		}
	}
	d.finish(d.start("run "+paper+" --out paper"), 0, "had finished already")
	d.finish(d.start("report paper"), 2, "is a study of brain data", "report.html")
}

func TestTuningIsNestedInCrossValidation(t *testing.T) {
	d, expected := newStudyDesk(t)
	found := ask[study.Results](d, "run nested.yaml --out nested --set tuning.folds=7 --set tuning.grid.alpha=[0.1,10,1000] --set tuning.grid.voxels=[3,10]")
	expectScores(d, found, study.Decoded, expected.Nested.oracleScores, 1e-4)
	// These data hardly carry the stimuli, which the bias of held-out means must not hide.
	if mean := scoreOf(d, found, oracleScores{}, study.TrainingMean, fidelity.Profile); mean.Value != nil || !mean.Unbeaten() {
		t.Errorf("the training mean's profile is %+v, and is led by %+v", mean.Value, mean.Lead)
	}
	var chosen [][2]float64
	for _, choice := range found.Choices {
		chosen = append(chosen, [2]float64{choice.Chosen["alpha"].(float64), choice.Chosen["voxels"].(float64)})
	}
	slices.SortFunc(chosen, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	if !slices.Equal(chosen, expected.Nested.Chosen) {
		t.Errorf("chose %v, want %v", chosen, expected.Nested.Chosen)
	}
	if rows := strings.Count(d.read("nested/tuning.csv"), "\n"); rows != 1+8*6 || d.has("nested/scratch.incomplete") {
		t.Errorf("tuning.csv has %d rows, or the scratch files are left", rows)
	}
}

func TestDecodeFitTunesAsAStudyDoes(t *testing.T) {
	d, _ := newStudyDesk(t)
	const fit = "decode fit --brain nested.npz:x,runs=run --features nested.npz:y "
	d.write("all.yaml", []byte("kind: decoding\ntraining: {brain: 'nested.npz:x,runs=run', features: 'nested.npz:y'}\n"+
		"test: {brain: 'nested.npz:x', features: 'nested.npz:y'}\nevaluation: {allow_overlap: true}\ntuning: {grid: {alpha: [0.1, 10, 1000], voxels: [3, 10]}}"))
	for _, by := range []string{"stimulus", "run"} {
		got := ask[crossval.Fitted](d, fit+"--alpha 0.1,10,1000 --voxels 3,10 --fold-by "+by+" --out "+by)
		want := ask[study.Results](d, "run all.yaml --set tuning.by="+by).Choices[0]
		// A study counts a repeated stimulus once in the training mean, so the errors differ a little.
		if !maps.Equal(got.Options, want.Chosen) || math.Abs(got.Tuning.Explained-want.Explained) > 0.01 {
			t.Errorf("by %s it chose %v, with %+v, and a study %+v", by, got.Options, got.Tuning, want)
		}
		if d.run(fit + fmt.Sprintf("--alpha %v --voxels %v --out fixed-%s", got.Options["alpha"], got.Options["voxels"], by)); d.read(by) != d.read("fixed-"+by) {
			t.Error("the tuned decoder is not that of the chosen options")
		}
	}
	d.finish(d.start(fit+"--alpha 1,-2 --out bad"), 2, "alpha")
	d.finish(d.start(fit+"--alpha 1,2 --folds 1 --out bad"), 2, "2 or more folds")
	d.finish(d.start(fit+"--folds 3 --out bad"), 2, "needs a list")
}

func TestFeaturesFromImagesAreThoseOfTheFeaturesCommand(t *testing.T) {
	d, _ := newStudyDesk(t)
	var labels []string
	for i := range 26 {
		labels = append(labels, fmt.Sprint("block", i%8))
		d.write("pictures/"+labels[i]+".png", rig.Must(imagefile.EncodePNG(rig.Must(rig.Cycle(8).Picture(i%8))(t)))(t))
	}
	d.write("names.txt", []byte(strings.Join(labels, "\n")))
	const common = "kind: decoding\nlayers: [logits]\ncross_validation: {folds: 2}\ntraining: {brain: 'nested.npz:x,labels=names.txt', "
	d.write("images.yaml", []byte(common+"images: pictures}\nnetwork: {weights: endstop-mnist}"))
	d.write("stored.yaml", []byte(common+"features: 'stored/{layer}'}"))
	d.finish(d.start("run images.yaml --set layers=logit --out images"), 2, `"logits"`)
	d.run("features --weights endstop-mnist --layer logits --out stored pictures")
	d.run("run images.yaml --out images")
	d.run("run stored.yaml --out from-store")
	if d.read("images/scores.csv") != d.read("from-store/scores.csv") || !d.has("images/stimulus_features/1-pictures/logits/block7.mat") {
		t.Error("the extracted features are not the stored ones")
	}
}

func TestAStimulusOnBothSidesIsAnErrorUnlessAskedFor(t *testing.T) {
	if err := hdf5.Load(); err != nil {
		t.Skip(err)
	}
	d, _ := newStudyDesk(t)
	const fmd = "{brain: archive/fmri/train/S1_FMD.h5, features: archive/stimulus_feature/train/FMD/caffe/bvlc_reference_caffenet/fc6}"
	d.write("labels.yaml", []byte("kind: decoding\ntraining: "+fmd+"\ntest: "+fmd))
	d.write("rows.yaml", []byte("extends: nested.yaml\ntest: {brain: 'nested.npz:x,labels=other.txt', features: 'nested.npz:y', first: 3}"))
	d.write("other.txt", []byte(strings.Repeat("a\nb\nc\nd\ne\nf\ng\nh\n", 3)+"a\nb\n"))
	for arguments, words := range map[string]string{
		"labels.yaml": `have the label "FMD`,
		"rows.yaml":   "have equal features (3 of the test samples",
		"nested.yaml --set cross_validation.by=run": "have equal features (24 of the test samples",
	} {
		d.finish(d.start("run "+arguments), 2, words, "evaluation.allow_overlap")
		if found := ask[study.Results](d, "run "+arguments+" --set evaluation.allow_overlap=true"); !strings.Contains(found.Warnings[0], "was trained on") {
			t.Error(found.Warnings)
		}
	}
}

func TestPublicDataIsFetchedOnceAndChecked(t *testing.T) {
	d, _ := newStudyDesk(t)
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		http.FileServer(http.Dir(d.folder)).ServeHTTP(w, r)
	}))
	defer server.Close()
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(d.read("nested.npz"))))
	d.write("public.yaml", fmt.Appendf(nil, "kind: decoding\ndata: {url: %s/nested.npz, sha256: '%s'}\ntraining: {brain: '{data}:x', features: '{data}:y'}", server.URL, sum))
	expect := func(want int32) {
		t.Helper()
		if downloads.Load() != want {
			t.Fatalf("%d downloads, want %d", downloads.Load(), want)
		}
	}
	if forecast := ask[study.Forecast](d, "check public.yaml"); forecast.Absent == "" {
		t.Errorf("%+v", forecast)
	}
	d.run("run public.yaml --set data.path=nested.npz")
	d.finish(d.start("run public.yaml --set data.path=expected.json"), 2, "is not the file that data.sha256 names")
	expect(0)
	d.finish(d.start("run public.yaml --set data.url="+server.URL+"/gone.npz"), 1, "status 404", "--set data.path=FILE")
	d.finish(d.start("run public.yaml --set data.url="+server.URL+"/expected.json"), 2, "has the SHA-256")
	d.run("run public.yaml")
	d.run("run public.yaml")
	expect(3)
	cached := rig.Must(filepath.Glob(d.path("percept/datasets/files/*")))(t)
	if len(cached) != 1 || os.WriteFile(cached[0], []byte("cut off"), 0o666) != nil {
		t.Fatalf("the cache holds %v", cached)
	}
	d.run("run public.yaml")
	expect(4)
}

func TestRealFMRIGivesTheKnownFigures(t *testing.T) {
	if os.Getenv("PERCEPT_SHARED") == "" {
		t.Skip("needs the fMRI files in PERCEPT_SHARED")
	}
	d, _ := newStudyDesk(t)
	on := func(file string) string {
		return " --set evaluation.shuffles=1 --set data.path=" + filepath.Join(os.Getenv("PERCEPT_SHARED"), "data", "fmri", file)
	}
	both := func(r, identified float64) oracleScores {
		return oracleScores{Scores: map[fidelity.Measure]float64{fidelity.Pattern: r, fidelity.Identification: identified}}
	}
	digits := ask[study.Results](d, "run digits.yaml --out digits"+on("digit69_28x28.mat"))
	expectScores(d, digits, study.Decoded, both(0.783, 85.0/90), 5e-4)
	expectScores(d, digits, study.TrainingMean, both(0.655, 45.0/90), 5e-4)
	expectScores(d, digits, study.ClassMean, both(0.736, 70.0/90), 5e-4)
	if pictures := strings.Count(d.read("digits/report.html"), "<img"); pictures != 5*10 {
		t.Errorf("the report has %d pictures", pictures)
	}
	expectScores(d, ask[study.Results](d, "run figures.yaml"+on("V1_mean_figure.mat")), study.Decoded, both(0.795, 564.0/720), 5e-4)
}
