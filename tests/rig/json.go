package rig

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"testing"
)

// GzippedJSON reads a fixture.
func GzippedJSON[T any](t *testing.T, path string) (fixture T) {
	t.Helper()
	file := Must(os.Open(path))(t)
	defer file.Close()
	if err := json.NewDecoder(Must(gzip.NewReader(file))(t)).Decode(&fixture); err != nil {
		t.Fatal(path, err)
	}
	return fixture
}
