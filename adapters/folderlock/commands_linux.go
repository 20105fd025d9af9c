package folderlock

import "golang.org/x/sys/unix"

// These locks belong to an open file, so opening and closing it again does not drop them.
const setLock = unix.F_OFD_SETLK
