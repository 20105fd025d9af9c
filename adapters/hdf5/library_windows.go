package hdf5

import (
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

const installCommands = "`conda install hdf5`"

func libraryNames() []string {
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		return []string{filepath.Join(conda, "Library", "bin", "hdf5.dll")}
	}
	return nil
}

func openLibrary(name string) (lookUp func(symbol string) (uintptr, error), err error) {
	library, err := windows.LoadLibraryEx(name, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return func(symbol string) (uintptr, error) { return windows.GetProcAddress(library, symbol) }, err
}

func processorTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	return 100 * time.Duration(int64(user.HighDateTime)<<32|int64(user.LowDateTime))
}
