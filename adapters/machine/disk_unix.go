//go:build unix

package machine

import (
	"errors"
	"fmt"
	"math"

	"golang.org/x/sys/unix"
)

func diskOf(folder string) (disk, error) {
	var system unix.Statfs_t
	var file unix.Stat_t
	err := errors.Join(unix.Statfs(folder, &system), unix.Stat(folder, &file))
	found := disk{device: fmt.Sprint(file.Dev), free: math.MaxInt64}
	// Some network and FUSE file systems state no size.
	if system.Blocks > 0 {
		found.free = int64(min(float64(system.Bavail)*float64(system.Bsize), 1<<62))
	}
	return found, err
}
