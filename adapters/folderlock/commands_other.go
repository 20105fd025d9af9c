//go:build unix && !linux

package folderlock

import "golang.org/x/sys/unix"

// These locks belong to the process, which must not ask Held about a folder that it has locked.
const setLock = unix.F_SETLK
