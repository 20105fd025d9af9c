//go:build !windows

package hdf5

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/ebitengine/purego"
)

const installCommands = "`apt-get install libhdf5-dev` (Debian, Ubuntu), `dnf install hdf5` (Fedora), `brew install hdf5` or `conda install hdf5`"

func libraryNames() []string {
	var names []string
	file := "libhdf5.so"
	if runtime.GOOS == "darwin" {
		file = "libhdf5.dylib"
		for _, prefix := range []string{"/opt/homebrew", "/usr/local", "/opt/local"} {
			names = append(names, filepath.Join(prefix, "lib", file))
		}
	} else {
		// From 2.x back to 1.10. Debian's names have "_serial".
		for _, version := range []string{".320", ".310", ".200", ".103", ""} {
			names = append(names, "libhdf5_serial.so"+version, file+version)
		}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		names = append(names, filepath.Join(conda, "lib", file))
	}
	return names
}

func openLibrary(name string) (lookUp func(symbol string) (uintptr, error), err error) {
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return func(symbol string) (uintptr, error) { return purego.Dlsym(library, symbol) }, err
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
