package devices

import (
	"errors"
	"regexp"
	"strings"
)

// driverFault precedes the status with which gorgonia.org/cu ends the process when cuInit fails.
const driverFault = `Error in initialization, .* for details on: `

// reasons put into words the failures that end percept-cuda before any of its own code runs.
// The first that matches is taken.
var reasons = []struct{ sign, words string }{
	{`libcuda\.so\.1: cannot open`, "this machine has no NVIDIA driver (libcuda.so.1 was not found)"},
	{`undefined symbol: (cu\w+)`, "the NVIDIA driver is too old: it lacks $1, and one for CUDA 12 or later is needed"},
	{`version .(GLIBC_[\d.]+). not found`, "percept-cuda was built on a newer Linux (it needs $1): build it on this one"},
	{driverFault + `NoDevice`, "the NVIDIA driver shows no GPU (see nvidia-smi and CUDA_VISIBLE_DEVICES; on a cluster, ask for a GPU)"},
	{driverFault + `UnknownErrorCode:34\b`, "libcuda.so.1 is the CUDA toolkit's stub and not a driver: take its folder out of LD_LIBRARY_PATH"},
	{driverFault + `(SystemDriverMismatch|CompatNotSupportedOnDevice)`, "the NVIDIA driver's library and kernel module do not match ($1): after an update, restart the machine"},
	{driverFault + `(\S+)`, "the NVIDIA driver failed to start ($1): see whether nvidia-smi works"},
}

func explain(err error) error {
	for _, reason := range reasons {
		sign := regexp.MustCompile(reason.sign)
		if found := sign.FindStringSubmatchIndex(err.Error()); found != nil {
			return errors.New(string(sign.ExpandString(nil, reason.words, err.Error(), found)))
		}
	}
	return err
}

// oneLine keeps an error's first line, and the last line of a log that ends it.
func oneLine(err error) string {
	first, rest, _ := strings.Cut(err.Error(), "\n")
	if _, log, ok := strings.Cut(rest, "its log ends:"); ok {
		return strings.TrimRight(first, ": ") + "; its log ends: " + strings.TrimSpace(log[strings.LastIndex(log, "\n"):])
	}
	return first
}
