// Package plugintest makes the checks of `percept plugins test` in a plugin's own tests:
//
//	func TestConforms(t *testing.T) { plugintest.Run(t, nil) }
package plugintest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/conformance"
)

// Run builds the package in the current folder, and checks each plugin that it serves, with these options.
func Run(t *testing.T, options ports.Options) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "plugin.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	RunProgram(t, program, options)
}

// RunProgram is Run for a program that is built already, or a script. Each check is a subtest.
func RunProgram(t *testing.T, path string, options ports.Options) {
	t.Helper()
	device, err := cpu.New(cpu.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	if path, err = filepath.Abs(path); err != nil {
		t.Fatal(err)
	}
	kit := conformance.Kit{Compute: device, NewHost: func() (*pluginhost.Host, error) {
		host, err := pluginhost.New(nil, device, zap.NewNop())
		if err == nil {
			host.Timeout, err = pluginhost.ParseTimeout(os.Getenv(pluginhost.TimeoutVariable))
		}
		return host, err
	}}
	reports, err := kit.Test(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, report := range reports {
		for _, outcome := range report.Checks {
			t.Run(report.Name+"/"+outcome.Check, func(t *testing.T) {
				switch outcome.Status {
				case conformance.Failed:
					t.Error(outcome.Detail)
				case conformance.Skipped:
					t.Skip(outcome.Detail)
				case conformance.Passed:
				}
			})
		}
	}
}
