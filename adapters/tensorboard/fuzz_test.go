package tensorboard

import (
	"slices"
	"testing"
	"time"
)

// FuzzEvents demands that whatever follows a sound event neither costs it nor is kept in part.
func FuzzEvents(f *testing.F) {
	first := frame(versionEvent(time.Unix(1, 0)))
	second := scalarEvent(time.Unix(2, 0), 300, map[string]float64{"loss": 1})
	f.Add(second, frame(second), uint16(300))
	f.Fuzz(func(t *testing.T, event, rest []byte, step uint16) {
		stored := slices.Concat(first, frame(event), rest)
		kept := lengthBefore(stored, int(step)+1)
		if kept < len(first) || kept > len(first) && kept < len(stored)-len(rest) || lengthBefore(stored[:kept], int(step)+1) != kept {
			t.Fatalf("%d of %d bytes are kept", kept, len(stored))
		}
	})
}
