package main

import (
	"github.com/spf13/cobra"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/devices"
	"github.com/percept-vision/percept/ports"
)

const deviceFlag, precisionFlag = "device", "precision"

func (h *host) deviceFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&h.device.Name, deviceFlag, ports.DeviceAuto, "where to compute: auto, cpu or cuda")
	flags.StringVar((*string)(&h.device.Precision), precisionFlag, string(ports.Float32), "of matrix products: float32, tf32 on a GPU, or bf16 on a CPU")
	flags.IntVar(&h.device.CPU.Threads, "threads", 0, "compute on this many CPU threads (default: every core)")
	flags.StringVar(&h.device.CPU.Kernels, "kernels", "auto", "compute with this CPU instruction set: auto, avx512, avx2 or portable")
}

// newCompute gives no device to a command that has no use for one.
func (h *host) newCompute(command *cobra.Command, lifecycle fx.Lifecycle, logger *zap.Logger) (ports.Compute, error) {
	if command.Flags().Lookup(precisionFlag) == nil {
		return nil, nil
	}
	device, err := devices.Open(command.Context(), h.device, logger)
	if err != nil {
		return nil, err
	}
	lifecycle.Append(fx.StopHook(device.Close))
	return device, nil
}
