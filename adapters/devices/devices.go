// Package devices opens the compute adapter that the user asked for, or the best one that starts.
package devices

import (
	"context"
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Choice is what the user asked for.
type Choice struct {
	Name string
	ports.DeviceSettings
	CPU cpu.Options
}

// Device is a compute adapter that must be closed.
type Device interface {
	ports.Compute
	Close()
}

// Open opens the chosen device. If that leaves anything to decide, it logs one line on what it did.
func Open(ctx context.Context, choice Choice, logger *zap.Logger) (Device, error) {
	if err := choice.check(); err != nil {
		return nil, err
	}
	switch {
	case choice.Name == ports.DeviceCPU:
		return openCPU(choice, "", logger)
	case choice.Precision == ports.BFloat16:
		return openCPU(choice, "only a CPU has bf16", logger)
	case choice.tunesCPU():
		return openCPU(choice, "--threads or --kernels was given", logger)
	}
	gpu, err := startCUDA(ctx, choice.DeviceSettings, logger)
	switch {
	case err == nil:
		if choice.Name == ports.DeviceAuto {
			logger.Info(fmt.Sprintf("computing on %v, because percept-cuda started", gpu.Device()))
		}
		return gpu, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case choice.Name == ports.DeviceCUDA:
		return nil, ports.BadInput("cannot compute on cuda, because %w", explain(err))
	}
	return openCPU(choice, oneLine(explain(err)), logger)
}

func (c Choice) tunesCPU() bool {
	return c.CPU.Threads != 0 || c.CPU.Kernels != "" && c.CPU.Kernels != "auto"
}

func (c Choice) check() error {
	names, precisions := []string{ports.DeviceAuto, ports.DeviceCPU, ports.DeviceCUDA}, []string{string(ports.Float32), string(ports.TF32), string(ports.BFloat16)}
	switch {
	case !slices.Contains(names, c.Name):
		return suggest.Unknown("device", c.Name, names)
	case !slices.Contains(precisions, string(c.Precision)):
		return suggest.Unknown("precision", string(c.Precision), precisions)
	case c.Name == ports.DeviceCUDA && c.tunesCPU():
		return ports.BadInput("--threads and --kernels are for the CPU, and the device is cuda")
	case c.Name == ports.DeviceCUDA && c.Precision == ports.BFloat16:
		return ports.BadInput("bf16 is for the CPU, and the device is cuda: use tf32")
	}
	return nil
}

func openCPU(choice Choice, reason string, logger *zap.Logger) (Device, error) {
	choice.CPU.DeviceSettings = choice.DeviceSettings
	device, err := cpu.New(choice.CPU)
	if err != nil {
		return nil, err
	}
	if reason != "" {
		logger.Info(fmt.Sprintf("computing on %v, because %s", device.Device(), reason))
	}
	if own := device.Device().Precision; own != choice.Precision {
		logger.Warn(fmt.Sprintf("the CPU has no %s, and computes in %s", choice.Precision, own))
	}
	return device, nil
}

func startCUDA(ctx context.Context, settings ports.DeviceSettings, logger *zap.Logger) (Device, error) {
	path, err := pluginhost.FindDevice(ports.DeviceCUDA)
	if err != nil {
		return nil, err
	}
	// What it prints while it fails to start is in the error.
	level := zap.NewAtomicLevelAt(zap.ErrorLevel)
	defer level.SetLevel(logger.Level())
	return pluginhost.StartDevice(ctx, ports.DeviceCUDA, path, settings, logger.WithOptions(zap.IncreaseLevel(level)))
}
