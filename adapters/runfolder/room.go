package runfolder

import (
	"cmp"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/ports"
)

// RoomAt is that of a run in a folder, or with no path of one in a new folder.
func RoomAt(path string) machine.Room {
	return machine.Room{Folder: cmp.Or(path, parent), Reused: filepath.Join(cmp.Or(path, parent), resumeFolder)}
}

// Afford implements ports.Room.
func (f *Folder) Afford(needs ports.Needs) error { return RoomAt(f.Path()).Afford(needs) }
