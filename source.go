// Package percept carries the files of the repository that an installed program hands to its user.
// It lies at the root because a package can embed only what is below it. Plugins import sdk.
package percept

import "embed"

// Configs holds the examples, under configs.
//
//go:embed configs
var Configs embed.FS

// GoSDK is the part of this module that plugins and their tests import.
//
//go:embed go.mod go.sum LICENSE
//go:embed sdk/*.go sdk/generator/*.go sdk/tensorfile/*.go
//go:embed ports/*.go ports/wire/*.go ports/wire/wirev1/*.go
//go:embed core/bound/*.go core/descent/*.go core/graph/*.go core/picture/*.go core/suggest/*.go
//go:embed adapters/digest/*.go adapters/imagefile/*.go
//go:embed sdk/conformance/*.go sdk/plugintest/*.go adapters/pluginhost/*.go adapters/pluginhost/start.py
//go:embed adapters/allotment/*.go adapters/cpu/*.go adapters/cpu/kernels/*.go adapters/cpu/kernels/*.s adapters/tensors/*.go
//go:embed core/autodiff/*.go core/compile/*.go core/compile/convolve/*.go core/model/*.go core/features/*.go core/reconstruct/*.go
//go:embed core/benchmark/*.go core/heatmap/*.go core/illusion/*.go core/results/*.go core/resume/*.go core/stimuli/*.go core/subset/*.go
//go:embed plugins/teachers/blur/*.go plugins/teachers/thinning/*.go
var GoSDK embed.FS

// PythonSDK holds the package that serves observers, under sdk/python.
//
//go:embed sdk/python/pyproject.toml sdk/python/README.md sdk/python/examples/*.py
//go:embed sdk/python/src/*/*.py sdk/python/src/*/py.typed sdk/python/src/*/*.binpb
var PythonSDK embed.FS
