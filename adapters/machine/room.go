package machine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// Room is a ports.Room.
type Room struct {
	// Folder need not be there yet. Reused is one within it, whose files are among the needs.
	Folder, Reused string
	// Warn is told if the results fit, but what resuming keeps may not. Work that ends early saves little or nothing.
	Warn func(sentence string)
}

// Afford implements ports.Room.
func (r Room) Afford(needs ports.Needs) error {
	if err := AffordMemory(needs, Memory()); err != nil {
		return err
	}
	own, err := look(r.Folder)
	if err != nil {
		return ports.BadInput("cannot write to %q: %w", r.Folder, err)
	}
	wanted := needs.Results
	if needs.Temporary > 0 {
		temporary, err := look(os.TempDir())
		switch {
		case err != nil:
			return short("cannot write temporary files to %q: %w; set TMPDIR to a folder that can be written", os.TempDir(), err)
		case temporary.device == own.device:
			wanted += needs.Temporary
		case temporary.free < needs.Temporary:
			return short("temporary files need about %s, and the disk of %q has %s free: set TMPDIR to a folder with more room", bytes(needs.Temporary), os.TempDir(), bytes(temporary.free))
		}
	}
	if own.free < wanted {
		return short("the work needs about %s of disk, and that of %q has %s free: make room, or choose another --out", bytes(wanted), r.Folder, bytes(own.free))
	}
	// The folder is walked only if the disk is tight.
	if wanted += needs.Resuming; own.free < wanted && own.free < wanted-sizeOf(r.Reused) {
		r.Warn(fmt.Sprintf("the work may need up to %s of disk until it is finished, and that of %q has %s free: if it stops for that, make room and it will go on", bytes(wanted), r.Folder, bytes(own.free)))
	}
	return nil
}

// AffordMemory is Afford for a machine or a job of so many bytes.
func AffordMemory(needs ports.Needs, memory int64) error {
	if needs.MemoryBytes > memory {
		return short("the work needs at least %s of memory, and the machine or the job has %s", bytes(needs.MemoryBytes), bytes(memory))
	}
	return nil
}

func short(format string, args ...any) error {
	return ports.Shortage{Err: ports.BadInput(format, args...)}
}

type bytes int64

func (b bytes) String() string {
	if b >= 10e9 {
		return fmt.Sprintf("%.1f GB", float64(b)/1e9)
	}
	return fmt.Sprintf("%.1f MB", float64(b)/1e6)
}

// disk is a file system. Free is what a user may take of it, without regard to quotas.
type disk struct {
	device string
	free   int64
}

// TrialFile is the name that the file would have, which Afford begins and takes back.
const TrialFile = ".percept-trial"

// look makes a file in the nearest folder that is there, since permissions do not tell of all refusals.
func look(folder string) (disk, error) {
	for _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && filepath.Dir(folder) != folder; _, err = os.Stat(folder) {
		folder = filepath.Dir(folder)
	}
	trial, err := wholefile.Create(filepath.Join(folder, TrialFile))
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return disk{}, failure.Err
	}
	trial.Discard()
	return diskOf(folder)
}

func sizeOf(folder string) (size int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}
