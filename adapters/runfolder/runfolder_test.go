package runfolder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

type recipe map[string]any

// sit opens a folder, begins a config there, does some work and closes it.
func sit(request Request, resolved any, work func(*Folder) error) error {
	f, err := Open(request)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Begin(resolved); err != nil {
		return err
	}
	return work(f)
}

func storeOne(f *Folder) error { return resume.Store(f, "one", 1) }

func idle(*Folder) error { return nil }

func plant(folder string, names ...string) {
	for _, name := range names {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777)
		_ = os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o600)
	}
}

func namesIn(t *testing.T, folder string) (names []string) {
	for _, entry := range rig.Must(os.ReadDir(folder))(t) {
		names = append(names, entry.Name())
	}
	return names
}

func expect(t *testing.T, err error, words ...string) {
	t.Helper()
	if (err == nil) != (len(words) == 0) || err != nil && !ports.IsBadInput(err) || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(err.Error(), word) }) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestFilesThatNoRecordExplainsAreLeftAlone(t *testing.T) {
	// The first is what a run left that was stopped before there were records.
	for _, names := range [][]string{{configFile, weightsFile}, {"Scores.CSV"}, {recordFile}, {"resume/cv.pdf"}, {"results.json"}, {"decoders/x"}, {"tensorboard/train/events.out.tfevents.percept"}} {
		folder := t.TempDir()
		plant(folder, names...)
		expect(t, sit(Request{Path: folder, Subfolders: []string{"decoders"}}, recipe{}, storeOne), "never overwritten")
		if len(namesIn(t, folder)) != len(names) || string(rig.Must(os.ReadFile(filepath.Join(folder, names[0])))(t)) != "mine" {
			t.Error(namesIn(t, folder))
		}
	}
}

func TestAFinishedRunOfTheFirstReleaseIsReadAndNotChanged(t *testing.T) {
	resolved := rig.Must(config.Load(firstRelease+"/"+configFile, config.Overrides{}))(t).Jobs[0].Config
	expect(t, sit(Request{Path: firstRelease}, resolved, func(f *Folder) error {
		if run := rig.Must(f.Results())(t); !f.Finished() || run.Clean.Total == 0 {
			t.Errorf("%+v", run)
		}
		return f.Pin(map[string]string{"test pictures": "1"})
	}))
	resolved.Training.Flip = !resolved.Training.Flip
	expect(t, Unchanged(firstRelease, resolved), "training.flip: was")
	if names := namesIn(t, firstRelease); len(names) != 2 {
		t.Error(names)
	}
}

func TestOnlyLeftoversAreClearedAndResumeStateGoesAtTheEnd(t *testing.T) {
	request := Request{Path: t.TempDir()}
	mine := []string{"notes.incomplete", "thesis.pdf.ABCDEFGH.incomplete", "mine/a.incomplete"}
	plant(request.Path, mine...)
	expect(t, sit(request, recipe{"a": 1}, idle))
	if names := namesIn(t, request.Path); len(names) != len(mine) {
		t.Error("a run that saved nothing left", names)
	}
	expect(t, sit(request, recipe{"a": 2}, storeOne))
	plant(request.Path, "weights.safetensors.ABCDEFGH.incomplete", "report-samples/1.png.ABCDEFGH.incomplete", "later.csv")
	expect(t, sit(request, recipe{"a": 2}, func(f *Folder) error {
		return f.Finish(func() error { plant(f.Path(), "results.json"); return nil })
	}))
	plant(request.Path, "resume/left.part")
	expect(t, sit(request, recipe{"a": 2}, idle))
	want := []string{configFile, "later.csv", "mine", mine[0], samplesFolder, "results.json", recordFile, mine[1], timingsFile}
	if names := namesIn(t, request.Path); !slices.Equal(names, want) || !exists(request.Path, mine[2]) || holdsFile(filepath.Join(request.Path, samplesFolder)) {
		t.Error(names)
	}
}

func TestWhatMayAndMayNotChangeBetweenSittings(t *testing.T) {
	var said []string
	request := Request{Path: t.TempDir(), Device: ports.Device{Name: "cpu", Kernels: "avx2", Threads: 1}, Say: func(sentence string) { said = append(said, sentence) }}
	pin := func(builtIn, other string) func(*Folder) error {
		return func(f *Folder) error {
			if err := f.PinPlugins([]ports.PluginRecord{{Kind: "loss", Name: "own", BuiltIn: true, SHA256: builtIn}, {Kind: "loss", Name: "focal", SHA256: other}}); err != nil {
				return err
			}
			return storeOne(f)
		}
	}
	first := recipe{"device": "auto", "seed": uint64(1<<63 + 1), "parts": []recipe{{"first": 3}}}
	expect(t, sit(request, first, pin("a", "b")))
	request.Device.Threads, first["device"] = 8, "cpu"
	if expect(t, sit(request, first, pin("c", "b"))); len(said) != 1 {
		t.Error(said)
	}
	expect(t, sit(request, first, pin("a", "d")), "other plugins", "loss/focal")
	// The saved config is not what a run is held to.
	changed := recipe{"seed": uint64(1<<63 + 2), "parts": []recipe{{}}}
	_ = os.WriteFile(filepath.Join(request.Path, configFile), rig.Must(config.Marshal(changed))(t), 0o600)
	expect(t, sit(request, changed, idle), "seed: was 9223372036854775809, is 9223372036854775810", "parts[0].first: was 3, is not set")

	path := filepath.Join(request.Path, recordFile)
	_ = os.WriteFile(path, []byte(strings.ReplaceAll(string(rig.Must(os.ReadFile(path))(t)), runtime.Version(), "go0")), 0o600)
	request.Device.Kernels, said = "avx512", nil
	expect(t, sit(request, first, storeOne))
	if stored := rig.Must(readRecord(request.Path))(t); len(stored.Sittings) != 3 || len(said) != 3 || !strings.Contains(said[1], "avx2") || !strings.Contains(said[2], "go0") {
		t.Errorf("%q\n%+v", said, stored)
	}
}

func TestPiecesOfOneRunShareItsFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("one process can stand for several only with Linux's locks")
	}
	const count = 6
	folder := filepath.Join(t.TempDir(), "run")
	var workers sync.WaitGroup
	for i := range count {
		piece := fmt.Sprint("decode/", i)
		workers.Go(func() {
			expect(t, sit(Request{Path: folder, Pieces: []string{piece}}, recipe{"a": 1}, func(f *Folder) error {
				expect(t, sit(Request{Path: folder}, recipe{"a": 1}, idle), ErrInUse.Error())
				expect(t, f.Pin(map[string]string{piece: "sum"}))
				return resume.Store(f, piece, i)
			}))
		})
	}
	workers.Wait()
	if stored := rig.Must(readRecord(folder))(t); len(stored.Data) != count || len(stored.Sittings) != count || !partFinished(folder, "decode/0") {
		t.Errorf("%+v", stored)
	}
	rig.Must(folderlock.Take(folder))(t).Release()
}

func TestOnlyAMistakeBeforeAnyFitTakesAStudyBack(t *testing.T) {
	mistake := ports.BadInput("no such voxel")
	for _, c := range []struct {
		key    string
		cause  error
		isKept bool
	}{
		{"prepare", mistake, false},
		{"extract/1-images", mistake, false},
		{"network/training", mistake, true},
		{"decode/S1/conv1", mistake, true},
		{"prepare", ports.BadInput("cannot write: %w", syscall.ENOSPC), true},
		{"prepare", ports.BadInput("option: %w", context.Canceled), true},
	} {
		request := rig.Must(ForStudy(t.TempDir(), "", nil, nil))(t)
		expect(t, sit(request, recipe{}, func(f *Folder) error {
			defer f.With(Watched{}).abandon(c.cause)
			return resume.Store(f, c.key, true)
		}))
		if partFinished(request.Path, c.key) != c.isKept || exists(request.Path, recordFile) != c.isKept {
			t.Error(c, namesIn(t, request.Path))
		}
	}
}

func TestOtherProgramsCurvesNeitherBarARunNorGoWithIt(t *testing.T) {
	plot := func(f *Folder) error {
		return errors.Join(f.AddScalars("train", 1, map[string]float64{"loss": 1}), f.AddScalars("final", 1, map[string]float64{"loss": 1}))
	}
	folder := t.TempDir()
	if expect(t, sit(Request{Path: folder}, recipe{}, plot)); len(namesIn(t, folder)) > 0 {
		t.Error(namesIn(t, folder))
	}
	plant(folder, "tensorboard/train/events.out.tfevents.keras")
	expect(t, sit(Request{Path: folder}, recipe{}, plot))
	if names := namesIn(t, folder+"/tensorboard/train"); !slices.Equal(names, []string{"events.out.tfevents.keras"}) || exists(folder, "tensorboard/final") {
		t.Error(names)
	}
}
