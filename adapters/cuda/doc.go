// Package cuda is the compute adapter for NVIDIA GPUs. It builds only with the tag nvidia, since
// gorgonia.org/cu needs cgo and ends the process where there is no GPU.
package cuda
