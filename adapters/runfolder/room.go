package runfolder

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/ports"
)

// RoomAt is that of a run in a folder, or with no path of one in a new folder.
func RoomAt(path string, warn func(sentence string)) machine.Room {
	path = cmp.Or(path, parent)
	return machine.Room{Folder: path, Reused: filepath.Join(path, resumeFolder), Warn: warn}
}

// Afford implements ports.Room.
func (f *Folder) Afford(needs ports.Needs) error {
	// Weights that are there already need room again only if better ones replace them.
	if weights, err := os.Stat(f.place(weightsFile)); err == nil {
		needs.Results, needs.Resuming = needs.Results-weights.Size(), needs.Resuming+weights.Size()
	}
	return RoomAt(f.Path(), f.request.Warn).Afford(needs)
}
