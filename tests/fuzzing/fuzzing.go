// Package fuzzing has what the fuzz targets share: seeds, packing that gets mutated bytes past
// checksums and compression, and the demands on every parser. tools/fuzz runs the targets.
package fuzzing

import (
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

// Files reads all the files that some patterns match. Each pattern must match one.
func Files(t testing.TB, patterns ...string) (contents [][]byte) {
	t.Helper()
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			contents = append(contents, content)
		}
	}
	return contents
}

// Save writes a file into a folder, and returns its path.
func Save[Content string | []byte](t testing.TB, folder, name string, content Content) string {
	t.Helper()
	path := filepath.Join(folder, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Refused reports whether there is an error, which must be bad input and name the place.
func Refused(t testing.TB, err error, place string) bool {
	t.Helper()
	if err != nil && (!ports.IsBadInput(err) || !strings.Contains(err.Error(), place)) {
		t.Fatalf("the error must be bad input (%v) and name %s: %v", ports.IsBadInput(err), place, err)
	}
	return err != nil
}

// Frugal fails a test that allocates more than so many MiB from now on.
func Frugal(t testing.TB, mebibytes uint64) {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	t.Cleanup(func() {
		if taken := (allocated() - before) >> 20; taken > mebibytes {
			t.Errorf("%d MiB were allocated, and %d are allowed", taken, mebibytes)
		}
	})
}
