//go:build nvidia

package cuda

import "github.com/percept-vision/percept/ports"

// CutBatch plans a program as a lack of memory would.
func CutBatch(e ports.Executable, parts int) error { return e.(*executable).planFrom(parts) }
