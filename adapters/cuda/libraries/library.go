//go:build linux

// Package libraries loads NVRTC and cuBLAS at run time, so that one program works with CUDA 12 and 13.
package libraries

import (
	"errors"
	"fmt"

	"github.com/ebitengine/purego"
)

const oldestMajor, newestMajor = 12, 13

// open loads the newest version of a library that the driver can run, and binds its functions.
func open(name string, driverMajor int, functions map[string]any) error {
	if driverMajor < oldestMajor {
		return fmt.Errorf("the NVIDIA driver is for CUDA %d, and %d or later is needed", driverMajor, oldestMajor)
	}
	var failures []error
	for major := min(driverMajor, newestMajor); major >= oldestMajor; major-- {
		library, err := purego.Dlopen(fmt.Sprintf("%s.so.%d", name, major), purego.RTLD_NOW)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		for symbol, function := range functions {
			address, err := purego.Dlsym(library, symbol)
			if err != nil {
				return err
			}
			purego.RegisterFunc(function, address)
		}
		return nil
	}
	return fmt.Errorf("%s was not found: add the folder that holds it to LD_LIBRARY_PATH (with PyTorch, look in site-packages/nvidia/*/lib): %w",
		name, errors.Join(failures...))
}
