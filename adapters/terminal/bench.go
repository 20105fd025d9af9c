package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// Throughput prints a backbone's speed.
func (p Printer) Throughput(t experiment.Throughput) error {
	return p.print(t, func(words page) {
		words.row(fmt.Sprintf("%.2f images/s: %s, %s, batch %d, %d px, %s on %s",
			t.ImagesPerSecond, t.Backbone, t.Mode, t.Batch, t.Size, memory(t.MemoryBytes), t.Device))
		if len(t.Profile) > 0 {
			words.profile(t.Profile, float64(t.Steps))
		}
	})
}

func (p page) profile(kernels []ports.KernelTime, steps float64) {
	total := 0.0
	for _, kernel := range kernels {
		total += kernel.Seconds
	}
	p.row()
	p.row("KERNEL", "CALLS A STEP", "MS A STEP", "SHARE")
	for _, k := range kernels {
		p.row(k.Name, fmt.Sprintf("%.0f", float64(k.Calls)/steps), fmt.Sprintf("%.3f", 1000*k.Seconds/steps), fmt.Sprintf("%.1f%%", 100*k.Seconds/total))
	}
	p.sentences("", []string{"Timing each kernel slows the steps: leave out --profile to measure images/s."})
}
