package pluginhost

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func TestManifestsCrossUnchanged(t *testing.T) {
	host, logs := newHost(t, t.TempDir())
	listed, err := host.List(t.Context())
	if err != nil || len(listed) != len(testPlugins()) || listed[0].Kind != ports.KindBackbone {
		t.Fatalf("listed %v, %v", listed, err)
	}
	build, err := digest.File(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, plugin := range testPlugins() {
		want := plugin.Manifest()
		got, err := host.Describe(t.Context(), want.Kind, want.Name)
		if _, want.Computes = plugin.(ports.ComputeUser); want.Kind == ports.KindTeacher {
			want.Build = build
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	host.Close()
	for id, plugin := range host.plugins {
		if state := plugin.process.child.cmd.ProcessState; !state.Success() {
			t.Errorf("%s ended with %v", id, state)
		}
	}
	if _, err := host.Loss(t.Context(), "hed"); !errors.Is(err, errClosed) || logs.Len() > 0 {
		t.Errorf("after closing: %v, with the log %v", err, logs.All())
	}
}

func TestOptionsAndNames(t *testing.T) {
	host, _ := newHost(t, t.TempDir())
	got, err := host.Resolve(t.Context(), ports.KindBackbone, "icpnet", ports.Options{"width": "16", "dropout": 0})
	if err != nil || got["width"] != 16 || got["size"] != 224 || got["dropout"] != 0.0 || got["feedback"] != true {
		t.Errorf("got %#v, %v", got, err)
	}
	_, err = host.Resolve(t.Context(), ports.KindBackbone, "icpnet", ports.Options{"widt": 16})
	wantError(t, err, true, "plugin backbone/icpnet", `did you mean "width"?`)
	_, err = build(t.Context(), host, "icpnet", ports.Options{"width": 16.5})
	wantError(t, err, true, "plugin backbone/icpnet", "whole number")
	_, err = build(t.Context(), host, "icpnet", ports.Options{"width": time.Now()})
	wantError(t, err, true, `option "width"`)
	_, err = host.Backbone(t.Context(), "ipcnet")
	wantError(t, err, true, `unknown backbone "ipcnet": did you mean "icpnet"?`)
	_, err = host.Describe(t.Context(), "los", "hed")
	wantError(t, err, true, `did you mean "loss"?`)
	for id, plugin := range host.plugins {
		if started := plugin.process != nil; started != (id.name == "icpnet") {
			t.Errorf("%s: started is %v", id, started)
		}
	}
}

func TestGraphsAreCachedByRequest(t *testing.T) {
	host, logs := newHost(t, t.TempDir())
	for _, options := range []ports.Options{{"fault": "a"}, {"fault": "b"}, {"fault": "a"}} {
		if model, err := build(t.Context(), host, "faulty", options); err != nil || model.Updates["runs"] == nil {
			t.Fatalf("got %v, %v", model, err)
		}
	}
	host.Close()
	if logs.FilterMessage("building [2J").FilterField(zap.Stringer("plugin", identity{ports.KindBackbone, "faulty"})).Len() != 2 {
		t.Errorf("want two builds in the log: %v", logs.All())
	}
}

func TestLabelsKeepTheirOrderAcrossCalls(t *testing.T) {
	host, _ := newHost(t, t.TempDir())
	teacher, err := host.Teacher(t.Context(), "echo")
	if err != nil {
		t.Fatal(err)
	}
	pictures := make([]picture.Picture, 40)
	for i := range pictures {
		pictures[i] = picture.New(400, 400, 1)
		pictures[i].Pixels[i] = 255
	}
	if labels, err := teacher.Label(t.Context(), ports.TeacherRequest{Pictures: pictures, Size: 400}); err != nil || !reflect.DeepEqual(labels, pictures) {
		t.Errorf("got %d other labels, %v", len(labels), err)
	}
	_, err = teacher.Label(t.Context(), ports.TeacherRequest{Pictures: pictures, Size: 112})
	wantError(t, err, false, "plugin teacher/echo", "not of 112 × 112 × 1")
}

func TestFaultsNameThePlugin(t *testing.T) {
	host, _ := newHost(t, t.TempDir())
	for _, c := range [][]string{
		{"shape", `"logits" has shape [2 4], and must have [2 3]`},
		{"panic", "out of ideas"},
		{"exit", "exit status 3", "its log ends:\n" + strings.Repeat("  chatter\n", keptLines-1) + "  last words"},
	} {
		_, err := build(t.Context(), host, "faulty", ports.Options{"fault": c[0]})
		wantError(t, err, false, append(c[1:], "plugin backbone/faulty")...)
	}
}

func TestHungCallEnds(t *testing.T) {
	for _, how := range []string{"cancel", "kill"} {
		host, logs := newHost(t, t.TempDir())
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		result := make(chan error)
		go func() {
			_, err := build(ctx, host, "faulty", ports.Options{"fault": "hang"})
			result <- err
		}()
		eventually(t, "the call", func() bool { return logs.FilterMessage("hanging").Len() > 0 })
		if how == "cancel" {
			if cancel(); !errors.Is(<-result, context.Canceled) {
				t.Error("the call was not cancelled")
			}
			continue
		}
		p, _ := host.start(ctx, ports.KindBackbone, "faulty")
		if err := p.child.cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		wantError(t, <-result, false, "plugin backbone/faulty has ended", "hanging")
		_, err := host.Backbone(ctx, "faulty")
		wantError(t, err, false, "plugin backbone/faulty has ended")
		eventually(t, "a warning", func() bool { return logs.FilterLevelExact(zap.WarnLevel).Len() == 1 })
	}
}

func TestPluginFolder(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"percept-loss-hed", ".DS_Store", "percept-loss-notes.txt", "percept-other-thing"} {
		write(t, filepath.Join(folder, name), "", 0o700)
	}
	host, logs := newHost(t, folder)
	_, err := host.Loss(t.Context(), "hed")
	wantError(t, err, true, "is in both", folder)
	if listed, err := host.List(t.Context()); err != nil || len(listed) != len(testPlugins())-1 || logs.Len() != 1 {
		t.Errorf("listed %v, %v, with the log %v", listed, err, logs.All())
	}

	t.Chdir(folder)
	for _, path := range []string{".", filepath.Join(folder, "missing")} {
		t.Setenv(FolderVariable, path)
		_, err = New(nil, nil, zap.NewNop())
		wantError(t, err, true, FolderVariable)
	}

	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, folder)
	}
	t.Setenv(FolderVariable, "")
	if found, err := discover(nil); err != nil || len(found) != 0 {
		t.Errorf("found %v, %v with no plugin folder", found, err)
	}
	config, _ := os.UserConfigDir()
	write(t, filepath.Join(config, "percept", "plugins", "percept-loss-my-own"), "", 0o700)
	if found, err := discover(nil); err != nil || len(found[identity{ports.KindLoss, "my-own"}]) != 1 {
		t.Errorf("found %v, %v in the user's folder", found, err)
	}
}

func write(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), mode)); err != nil {
		t.Fatal(err)
	}
}
