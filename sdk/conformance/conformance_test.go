package conformance

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
	"github.com/percept-vision/percept/sdk"
)

func served() []sdk.Plugin { return append(builtin.All(), faultyPlugins()...) }

// The test's executable also plays the plugins.
func TestMain(m *testing.M) {
	if sdk.Requested() {
		misbehaveAtStart()
		sdk.Serve(served()...)
	}
	folder, err := os.MkdirTemp("", "plugins")
	if err != nil {
		panic(err)
	}
	defer os.Remove(folder)
	_ = os.Setenv(pluginhost.FolderVariable, folder)
	m.Run()
}

func newKit(t *testing.T) Kit {
	device, err := cpu.New(cpu.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return Kit{Compute: device, NewHost: func() (*pluginhost.Host, error) { return pluginhost.New(served(), device, zap.NewNop()) }}
}

func smallOptions(t *testing.T, manifest ports.Manifest) ports.Options {
	switch manifest.Name {
	case "caffenet":
		return ports.Options{"size": 67, "width": 8}
	case "endstop":
		return ports.Options{"size": 32, "width": 8}
	case "gan":
		return ports.Options{"size": 8, "width": 2, "steps": 1}
	case "diffusion":
		return ports.Options{"size": 4, "width": 8, "levels": 1, "blocks": 1, "attention": 0, "steps": 1}
	case "pidinet":
		return ports.Options{"weights": "../../plugins/teachers/pidinet/testdata/random.pth", "carv4": true}
	case "precomputed":
		folder := t.TempDir()
		for i, lesson := range lessons {
			file, _ := imagefile.EncodePNG(lesson)
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".png")), file, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return ports.Options{"folder": folder, "ink": "light"}
	}
	if manifest.Kind == ports.KindBackbone {
		return ports.Options{"size": 32, "width": 8, "blocks": 1}
	}
	return nil
}

// earlierProgram is the absolute path of a released percept, whose plugins then stand in for this one's.
var earlierProgram = os.Getenv("PERCEPT_EARLIER")

func TestBuiltInPluginsConform(t *testing.T) {
	for _, plugin := range builtin.All() {
		manifest := plugin.Manifest()
		t.Run(manifest.Name, func(t *testing.T) {
			t.Parallel()
			kit := newKit(t)
			if earlierProgram != "" {
				kit.NewHost = func() (*pluginhost.Host, error) {
					host, err := pluginhost.New(nil, kit.Compute, zap.NewNop())
					return host, errors.Join(err, host.Name(ports.PluginSource{Kind: manifest.Kind, Name: manifest.Name, Path: earlierProgram}))
				}
			}
			reports, err := kit.Test(t.Context(), manifest.Name, smallOptions(t, manifest))
			if err != nil || len(reports) != 1 || len(reports[0].Checks) != len(checks) {
				t.Fatal(reports, err)
			}
			for _, outcome := range reports[0].Checks {
				hasGradients := manifest.Kind == ports.KindBackbone || manifest.Kind == ports.KindLoss
				if outcome.Status != Passed && (outcome.Check != "gradients" || hasGradients) {
					t.Errorf("%+v", outcome)
				}
			}
		})
	}
}

func TestEachFaultFailsItsOwnCheck(t *testing.T) {
	for _, c := range []struct{ plugin, fault, check, words string }{
		{"loss/noisy", "", "handshake", "print on standard error"},
		{"loss/lax", "", "options", "no_such_option"},
		{"loss/drifting", "", "options", "Change no option in Validate"},
		{"backbone/faulty", "", "", ""},
		{"backbone/faulty", "fixed batch", "shapes", "net.Batch"},
		{"backbone/faulty", "fixed classes", "shapes", "21 classes"},
		{"backbone/faulty", "batched weight", "shapes", `the variable "gain"`},
		{"backbone/faulty", "nan", "shapes", "NaN"},
		{"backbone/faulty", "edges", "shapes", "Sigmoid"},
		{"backbone/faulty", "detached", "gradients", `no gradient reaches the parameter "gain"`},
		{"backbone/faulty", "root", "gradients", `the gradient of "gain" holds NaN`},
		{"backbone/faulty", "dead", "gradients", "every gradient is 0"},
		{"backbone/faulty", "random", "determinism", "in a new process"},
		{"backbone/faulty", "dropout", "determinism", "net.Training"},
		{"backbone/faulty", "mixing", "determinism", "the rest of its batch"},
		{"loss/faulty", "overflow", "shapes", "LogSoftmax"},
		{"loss/faulty", "detached", "gradients", "teaches nothing"},
		{"loss/faulty", "sign", "gradients", "change its sign"},
		{"teacher/faulty", "shape", "shapes", "size × size"},
		{"teacher/faulty", "crash", "shapes", "must answer every call"},
		{"teacher/faulty", "counting", "determinism", "when asked again"},
		{"teacher/faulty", "mixing", "determinism", "the others in its call"},
		{"teacher/faulty", "fragile", "cancellation", "exit status 3"},
		{"teacher/faulty", "spoilt", "cancellation", "half made"},
		{"decoder/faulty", "shape", "shapes", "a bias and as many weights"},
		{"decoder/faulty", "centred", "shapes", "LinearUnits.Centre"},
		{"generator/faulty", "shape", "shapes", "0 of 3 pictures"},
		{"generator/faulty", "mixing", "determinism", "own seed"},
		{"observer/faulty", "", "", ""},
		{"observer/faulty", "nan", "shapes", "NaN"},
		{"observer/faulty", "random", "determinism", "when asked again"},
		{"observer/faulty", "mixing", "determinism", "evaluation mode"},
		{"loss/lingering", "", "shutdown", "standard input closes"},
	} {
		t.Run(c.plugin+"/"+c.fault, func(t *testing.T) {
			t.Parallel()
			wantFailure(t, c.plugin, c.fault, c.check, c.words)
		})
	}
}

func TestWorkThatGoesOnAfterItIsCancelledFails(t *testing.T) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("only Linux tells whether a plugin works")
	}
	defer func(usual time.Duration) { leastPatience = usual }(leastPatience)
	leastPatience = 0
	wantFailure(t, "teacher/faulty", "restless", "cancellation", "still computing")
}

func wantFailure(t *testing.T, plugin, fault, check, words string) {
	reports, err := newKit(t).Test(t.Context(), plugin, ports.Options{"fault": fault})
	if err != nil {
		t.Fatal(err)
	}
	if (Verdict(reports) == nil) != (check == "") {
		t.Error("the verdict is", Verdict(reports))
	}
	for _, outcome := range reports[0].Checks {
		if failed := outcome.Status == Failed; failed != (outcome.Check == check) || failed && !strings.Contains(outcome.Detail, words) {
			t.Errorf("%+v", outcome)
		}
	}
}

func TestWhatCannotBeTestedIsBadInput(t *testing.T) {
	for given, words := range map[string]string{
		"pidinet": "option weights", "rigde": `did you mean "ridge"`, "loss/he": `did you mean "hed"`, "./absent": "absent", "loss.go": "write ./loss.go", "./loss.go": "It named no plugin",
	} {
		if _, err := newKit(t).Test(t.Context(), given, nil); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: %v", given, err)
		}
	}
}

func TestEveryKindHasAContract(t *testing.T) {
	for _, kind := range wire.Kinds() {
		if contracts[ports.Kind(kind)].trial == nil {
			t.Error("there is none for", kind)
		}
	}
}
