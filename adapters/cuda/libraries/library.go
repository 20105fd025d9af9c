//go:build linux

// Package libraries loads NVRTC and cuBLAS at run time, so that one program works with CUDA 12 and 13.
package libraries

import (
	"errors"
	"fmt"

	"github.com/ebitengine/purego"
)

const oldestMajor, newestMajor = 12, 13

// Newest is the latest major version of CUDA that serves a driver, such as 12010 for 12.1, and a GPU.
func Newest(driver, capability int) int {
	const turing = 75 // CUDA 13 dropped the GPUs before it
	if capability < turing {
		return min(driver/1000, oldestMajor)
	}
	return min(driver/1000, newestMajor)
}

// open loads the latest version of a library up to the newest, and binds its functions.
func open(name string, newest int, functions map[string]any) error {
	if newest < oldestMajor {
		return fmt.Errorf("the NVIDIA driver is for CUDA %d, and %d or later is needed", newest, oldestMajor)
	}
	var failures []error
	for major := newest; major >= oldestMajor; major-- {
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
