package datasets

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

// folderOf writes files, by their paths within it, into a new folder named "data".
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "data")
	for name, content := range files {
		path := filepath.Join(folder, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func idx(values string, shape ...uint32) string {
	header, _ := binary.Append([]byte{0, 0, 8, byte(len(shape))}, binary.BigEndian, shape)
	return string(header) + values
}

func zipped(content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(content))
	_ = writer.Close()
	return packed.String()
}

// contents lists a set as "class:pixels", with pixels that are letters.
func contents(t *testing.T, data ports.Dataset) string {
	t.Helper()
	var items []string
	for i := range data.Len() {
		p, err := data.Picture(i)
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, data.Classes()[data.Label(i)]+":"+string(p.Pixels))
	}
	return strings.Join(items, " ")
}

func expectBadInput(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want bad input with %q", err, word)
		}
	}
}
