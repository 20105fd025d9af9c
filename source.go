// Package percept carries the files of the repository that an installed program hands to its user.
// It lies at the root because a package can embed only what is below it. Plugins import sdk.
package percept

import "embed"

// Configs holds the examples, under configs.
//
//go:embed configs
var Configs embed.FS

// GoSDK is the part of this module that plugins and their tests import: the SDK, the ports, the core
// and a few adapters. A test in adapters/scaffold names any file that it lacks.
//
//go:embed go.mod go.sum LICENSE
//go:embed sdk/*.go sdk/*/*.go ports/*.go ports/wire/*.go ports/wire/wirev1/*.go
//go:embed core/*/*.go core/*/*/*.go core/paper/scores.tsv
//go:embed adapters/cpu/*.go adapters/cpu/kernels/*.go adapters/cpu/kernels/*.s adapters/digest/*.go
//go:embed adapters/imagefile/*.go adapters/machine/*.go adapters/pluginhost/*.go adapters/pluginhost/*.py
//go:embed adapters/tensors/*.go adapters/wholefile/*.go
//go:embed plugins/teachers/blur/*.go plugins/teachers/thinning/*.go
var GoSDK embed.FS

// PythonSDK holds the package that serves observers, under sdk/python.
//
//go:embed sdk/python/pyproject.toml sdk/python/README.md sdk/python/examples/*.py
//go:embed sdk/python/src/*/*.py sdk/python/src/*/py.typed sdk/python/src/*/*.binpb
var PythonSDK embed.FS
