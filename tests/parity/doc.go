// Package parity tests the backbones against PyTorch, through the plugins' processes: ICPNet and its
// losses up to ten steps of SGD, and the baselines against torchvision and timm.
// bench/parity_fixture.py makes ICPNet's fixtures, and bench/baseline_fixture.py the others.
//
// The float64 reference must be within 1e-8 of each tensor's scale. An adapter must be within the
// larger of 1e-3 of that scale and five times PyTorch's own float32 error.
//
// A fixture holds some elements and some signed sums of each tensor. To compare every element, give
// the script --whole DIR, and set PERCEPT_PARITY_WHOLE=DIR. The baselines are tested at full size
// only then.
package parity
