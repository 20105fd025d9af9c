//go:build nvidia

// Command percept-cuda serves the CUDA adapter to the host that starts it. tools/cuda/build builds it.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/percept-vision/percept/adapters/cuda"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

func main() {
	// The host's log takes these lines, and gives each a level.
	lines := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{MessageKey: "message", ConsoleSeparator: ": "})
	options := cuda.Options{Logger: zap.New(zapcore.NewCore(lines, zapcore.Lock(os.Stderr), zapcore.InfoLevel))}
	if cache, _ := os.UserCacheDir(); filepath.IsAbs(cache) {
		options.Cache = filepath.Join(cache, "percept", "kernels")
	}
	wire.ServeDeviceIfAsked(ports.DeviceCUDA, func(settings ports.DeviceSettings) (ports.Compute, error) {
		if settings.Precision != ports.Float32 && settings.Precision != ports.TF32 {
			return nil, ports.BadInput("this version has no precision %q", settings.Precision)
		}
		options.TF32, options.Profile = settings.Precision == ports.TF32, settings.Profile
		return cuda.New(options)
	})
	fmt.Fprintln(os.Stderr, "This program is Percept's CUDA adapter. Put it beside percept or in the plugin folder, and percept will start it.")
	os.Exit(1)
}
