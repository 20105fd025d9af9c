package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

var errOpened = errors.New("the generators are open")

// bounded is plugins with one option, a path.
type bounded struct{ ports.Plugins }

func (bounded) Describe(context.Context, ports.Kind, string) (ports.Manifest, error) {
	return ports.Manifest{Options: []ports.Option{{Name: "bounds", Type: ports.OptionPath}}}, nil
}

func (bounded) Resolve(_ context.Context, _ ports.Kind, _ string, given ports.Options) (ports.Options, error) {
	return given, nil
}

func (bounded) Used() []ports.PluginRecord { return nil }

func (bounded) Decoder(context.Context, string) (ports.Decoder, error) { return nil, errOpened }

func TestTheFilesOfGeneratorsWithCheckpointsArePinned(t *testing.T) {
	config := pipeline.Config{Generators: map[string]pipeline.Generator{}}
	config.Layers, config.Training = []study.Layer{{Name: "fc7"}}, []study.Part{{}}
	var path string
	for _, label := range []string{"1x", "3x"} {
		path = filepath.Join(t.TempDir(), "fc7.txt")
		_ = os.WriteFile(path, []byte(label), 0o600)
		config.Generators[label] = pipeline.Generator{Name: "icnn", Checkpoint: "prior.pt", Options: ports.Options{"bounds": path}}
	}
	folder := rig.Must(runfolder.Open(runfolder.Request{Path: t.TempDir()}))(t)
	defer folder.Close()
	open := func() error {
		plugins := runfolder.Watch(bounded{})
		lab := pipeline.Lab{Lab: study.Lab{Plugins: plugins}}
		lab.Checkpoint = func(string) (ports.TrainedGenerator, func(), error) { return ports.TrainedGenerator{}, func() {}, nil }
		_, err := lab.Open(t.Context(), config, folder.With(plugins))
		return err
	}
	if err := errors.Join(folder.Begin(map[string]int{}), open()); !errors.Is(err, errOpened) {
		t.Fatal(err)
	}
	_ = os.WriteFile(path, []byte("other"), 0o600)
	if err := open(); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "bounds fc7.txt of generator icnn (2)") {
		t.Error(err)
	}
}
