package pluginhost

import (
	"sync"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/ports"
)

const valueBytes = 4

var machineMemory = sync.OnceValue(machine.Memory)

// checkMemory refuses what the system would grant, and then kill the host or a plugin for using.
func checkMemory(whatNeeds string, bytes float64, remedy string) error {
	if have := float64(machineMemory()); bytes > have {
		return ports.BadInput("%s %.1f GB of memory, and there are %.1f GB: %s", whatNeeds, bytes/1e9, have/1e9, remedy)
	}
	return nil
}
