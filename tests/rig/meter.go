package rig

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Meter counts the bytes that cross the compute port, and the programs compiled.
type Meter struct {
	ports.Compute
	Up, Down, Programs int
}

// Upload implements ports.Compute.
func (m *Meter) Upload(tensor ports.Tensor, values []float32) error {
	m.Up += 4 * len(values)
	return m.Compute.Upload(tensor, values)
}

// UploadBytes implements ports.Compute.
func (m *Meter) UploadBytes(tensor ports.Tensor, values []uint8) error {
	m.Up += len(values)
	return m.Compute.UploadBytes(tensor, values)
}

// Download implements ports.Compute.
func (m *Meter) Download(tensor ports.Tensor, values []float32) error {
	m.Down += 4 * len(values)
	return m.Compute.Download(tensor, values)
}

// Compile implements ports.Compute.
func (m *Meter) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	m.Programs++
	return m.Compute.Compile(ctx, program)
}
