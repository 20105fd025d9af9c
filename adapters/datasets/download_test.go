package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var servedLabels = idx("\x01\x02", 2)

// mirrored is a set whose mirrors are local servers.
func mirrored(t *testing.T, handlers ...http.HandlerFunc) named {
	n := named{name: "tiny", digests: map[split][2]string{test: {"", fmt.Sprintf("%x", sha256.Sum256([]byte(servedLabels)))}}}
	for _, handler := range handlers {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		n.mirrors = append(n.mirrors, server.URL+"/")
	}
	return n
}

func serve(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/t10k-labels-idx1-ubyte.gz" {
			_, _ = io.WriteString(w, content)
		}
	}
}

func expectEmptyCache(t *testing.T, cache string) {
	t.Helper()
	if left, _ := os.ReadDir(filepath.Join(cache, "tiny")); len(left) > 0 {
		t.Errorf("the cache holds %v", left)
	}
}

func TestDownloadsHappenOnceAndMendTheCache(t *testing.T) {
	n, downloads := mirrored(t, http.NotFound, serve(zipped(servedLabels))), 0
	request := query{Cache: t.TempDir(), Downloading: func(string) { downloads++ }}
	fetch := func(wantDownloads int) string {
		t.Helper()
		file, err := n.fetch(t.Context(), request, test, labels)
		if err != nil || string(file.values) != "\x01\x02" || downloads != wantDownloads {
			t.Fatalf("got %q after %d downloads: %v", file.values, downloads, err)
		}
		return file.path
	}
	fetch(2)
	_ = os.WriteFile(fetch(2), []byte(idx("\x01\x03", 2)), 0o666)
	fetch(4)
}

func TestFailedDownloadsSayWhyAndLeaveNothing(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	n, cache := mirrored(t, http.NotFound, hangUp, serve(zipped(idx("\x01\x03", 2))), serve(zipped(servedLabels)[:20])), t.TempDir()
	_, err := n.fetch(t.Context(), query{Cache: cache}, test, labels)
	for _, want := range []string{"status 404", n.mirrors[1], "SHA-256", "cut off", "into a folder"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expectEmptyCache(t, cache)
}

func TestADownloadCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	n, cache := mirrored(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, servedLabels[:5])
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	}), t.TempDir()
	if _, err := n.fetch(ctx, query{Cache: cache}, test, labels); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	expectEmptyCache(t, cache)
}
