package experiment

import (
	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/ports"
)

// reportBytes is about the size of a run's report, tables and pictures.
const reportBytes = 1 << 20

// needs has the memory of the training step if that is compiled, on whatever device it is.
func (s *setup) needs() ports.Needs {
	const bytesPerValue = 4
	weights := bytesPerValue * int64(s.network.Traits().Parameters)
	if !s.config.Trains() {
		return ports.Needs{MemoryBytes: weights, Results: reportBytes}
	}
	// A save has the weights, the best ones and the optimiser's. It is on disk twice while it is replaced.
	save := 3 * weights
	if s.config.Training.Optimizer.Name == descent.AdamW {
		save += weights
	}
	// The best weights, and a later epoch's as they are downloaded.
	weightCopies := int64(min(s.config.Training.Epochs, 2))
	return ports.Needs{MemoryBytes: s.stepBytes + weightCopies*weights, Results: reportBytes + weights, Resuming: 2 * save}
}

// ofMachine leaves out the memory of a run on a GPU, which refuses for itself what does not fit.
func ofMachine(needs ports.Needs, device ports.Device) ports.Needs {
	if device.Name != ports.DeviceCPU {
		needs.MemoryBytes = 0
	}
	return needs
}

// Needed is what the run asks of a ports.Room.
func (f Forecast) Needed() ports.Needs { return ofMachine(f.Needs, f.Device) }

// Needed is what the runs ask of a ports.Room.
func (m MatrixForecast) Needed() (all ports.Needs) {
	for _, run := range m.Runs {
		all = all.Then(run.Needed())
	}
	return all
}

// Needed is what some known jobs ask of a ports.Room, one after another.
func (v Validator) Needed(jobs []Job) (all ports.Needs) {
	for _, job := range jobs {
		all = all.Then(v.needs[job.setting()])
	}
	if v.Light { // the runs are on other machines
		all.MemoryBytes = 0
	}
	return all
}
