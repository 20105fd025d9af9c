// Package parity tests ICPNet and its losses against PyTorch, from the plugins' processes to ten
// steps of SGD. bench/parity_fixture.py makes the fixtures.
//
// The float64 reference must be within 1e-8 of each tensor's scale. An adapter must be within the
// larger of 1e-3 of that scale and five times PyTorch's own float32 error.
//
// A fixture holds some elements and some signed sums of each tensor. To compare every element, give
// the script --whole DIR, and set PERCEPT_PARITY_WHOLE=DIR.
package parity
