// Package machine tells what CPUs, memory and disk this process may use, and refuses work that would not fit.
package machine

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is the least of the limits, in bytes, that the machine, a container and a Slurm job set.
func Memory() int64 {
	least := uint64(math.MaxInt64)
	for _, ask := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := ask(); err == nil {
			least = min(least, limit)
		}
	}
	if allotted := JobMemory(); allotted > 0 {
		return min(int64(least), allotted)
	}
	return int64(least)
}
