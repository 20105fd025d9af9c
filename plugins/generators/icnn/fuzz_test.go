package icnn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func FuzzBounds(f *testing.F) {
	f.Add("\ufeff1.5, 2e1;\r\n0")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "bounds.txt")
		_ = os.WriteFile(path, []byte(text), 0o666)
		bounds, err := readBounds(path, 3)
		if err != nil && !strings.Contains(err.Error(), path) || err == nil && (len(bounds) != 3 || !(slices.Min(bounds) >= 0)) {
			t.Fatalf("%v, %v", bounds, err)
		}
	})
}
