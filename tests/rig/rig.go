// Package rig gives tests a real device, real plugin processes and small data sets.
package rig

import (
	"os"
	"strconv"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Main is the TestMain of a package that calls Start.
func Main(m *testing.M) {
	if sdk.Requested() {
		sdk.Serve(builtin.All()...)
	}
	os.Exit(m.Run())
}

// Start returns a device and the built-in plugins, which end with the test.
func Start(t *testing.T) (ports.Compute, ports.Plugins) {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	device := Must(cpu.New(cpu.Options{}))(t)
	plugins := Must(pluginhost.New(builtin.All(), device, zap.NewNop()))(t)
	t.Cleanup(device.Close)
	t.Cleanup(plugins.Close)
	return device, plugins
}

// Must ends the test at an error.
func Must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Tiny is the options of the smallest ICPNet.
func Tiny() ports.Options { return ports.Options{"width": 8, "size": 32} }

// Blocks is a simulated data set with these labels. Picture i is a white block in the left half of
// 32 × 32 pixels, lower for a higher label, and its last pixel is i mod 100, so that they differ.
type Blocks []int

// Len implements ports.Dataset.
func (b Blocks) Len() int { return len(b) }

// Label implements ports.Dataset.
func (b Blocks) Label(index int) int { return b[index] }

// Classes implements ports.Dataset.
func (Blocks) Classes() []string {
	classes := make([]string, blockClasses)
	for i := range classes {
		classes[i] = strconv.Itoa(i)
	}
	return classes
}

const blockClasses = 3

// Name implements ports.Dataset.
func (b Blocks) Name(index int) string { return strconv.Itoa(index) }

// Picture implements ports.Dataset.
func (b Blocks) Picture(index int) (picture.Picture, error) {
	p := picture.New(32, 32, 1)
	for y := range 8 {
		for x := range 10 {
			p.Pixels[(2+10*b[index]+y)*32+4+x] = 255
		}
	}
	p.Pixels[len(p.Pixels)-1] = uint8(index % 100)
	return p, nil
}

// Cycle returns count blocks whose classes take turns.
func Cycle(count int) Blocks {
	blocks := make(Blocks, count)
	for i := range blocks {
		blocks[i] = i % blockClasses
	}
	return blocks
}

// Silent shows no progress.
type Silent = ports.Silent
