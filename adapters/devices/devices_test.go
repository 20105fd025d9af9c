//go:build unix

package devices

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/ports"
)

// open has a shell script play percept-cuda, unless it is empty.
func open(t *testing.T, script string, choice Choice) (log []string, err error) {
	folder := t.TempDir()
	t.Setenv(pluginhost.FolderVariable, folder)
	if script != "" {
		if err := os.WriteFile(filepath.Join(folder, "percept-cuda"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	core, logs := observer.New(zap.InfoLevel)
	device, err := Open(t.Context(), choice, zap.New(core))
	if err == nil {
		if got := device.Device(); got.Name != ports.DeviceCPU || got.Precision != ports.Float32 {
			t.Errorf("opened %+v", got)
		}
		device.Close()
	}
	for _, entry := range logs.All() {
		log = append(log, entry.Message)
	}
	return log, err
}

func choose(name string) Choice {
	return Choice{Name: name, DeviceSettings: ports.DeviceSettings{Precision: ports.Float32}}
}

func TestEachFailureToStartHasAReason(t *testing.T) {
	const initFails = `echo 'Error in initialization, please refer to "a page" for details on: `
	for script, want := range map[string]string{
		"": "percept-cuda is not in /",
		"echo 'error while loading shared libraries: libcuda.so.1: cannot open shared object file' >&2; exit 127": "has no NVIDIA driver",
		"echo 'symbol lookup error: percept-cuda: undefined symbol: cuInit' >&2; exit 127":                        "it lacks cuInit, and",
		"echo \"libc.so.6: version \\`GLIBC_2.34' not found\" >&2; exit 1":                                        "(it needs GLIBC_2.34)",
		initFails + "NoDevice'; exit 1":             "shows no GPU",
		initFails + "UnknownErrorCode:34'; exit 1":  "stub",
		initFails + "SystemDriverMismatch'; exit 1": "restart the machine",
		initFails + "Unknown'; exit 1":              "failed to start (Unknown)",
		"echo one >&2; echo last words >&2; exit 3": "last words",
	} {
		if log, err := open(t, script, choose(ports.DeviceAuto)); err != nil || len(log) != 1 || !strings.Contains(log[0], want) || strings.Contains(log[0], "\n") {
			t.Errorf("auto: got %q, %v; want one line with %q", log, err, want)
		}
		if log, err := open(t, script, choose(ports.DeviceCUDA)); !ports.IsBadInput(err) || len(log) != 0 || !strings.Contains(err.Error(), want) {
			t.Errorf("cuda: got %q, %v; want %q", log, err, want)
		}
	}
}

func TestSettingsThatBelongToOneDevice(t *testing.T) {
	threads, kernels := func(c *Choice) { c.CPU.Threads = 3 }, func(c *Choice) { c.CPU = cpu.Options{Kernels: "portable"} }
	for _, c := range []struct {
		name   string
		change func(*Choice)
		fails  bool
		want   string
	}{
		{ports.DeviceAuto, threads, false, "threads: 3), because --threads or --kernels was given"},
		{ports.DeviceAuto, kernels, false, "cpu (portable"},
		{ports.DeviceCUDA, threads, true, "are for the CPU"},
		{ports.DeviceCPU, func(c *Choice) { c.Precision = ports.TF32 }, false, "the CPU has no tf32"},
		{ports.DeviceCPU, func(c *Choice) { c.Precision = "tf23" }, true, `"tf32"?`},
	} {
		choice := choose(c.name)
		c.change(&choice)
		said, err := open(t, "", choice)
		if err != nil {
			said = append(said, err.Error())
		}
		if ports.IsBadInput(err) != c.fails || len(said) != 1 || !strings.Contains(said[0], c.want) {
			t.Errorf("%+v: got %q, want %q", choice, said, c.want)
		}
	}
}
