package hub

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/percept-vision/percept/ports"
)

const commit, content, token = "0123456789abcdef0123456789abcdef01234567", "the model's tensors", "made-up-token"

// serve starts a hub that has the file a/b/weights and, as the real one does, keeps it on another
// host. It counts the requests to the hub.
func serve(t *testing.T, store http.HandlerFunc) (requests *atomic.Int32, home string) {
	requests, home = new(atomic.Int32), t.TempDir()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		store(w, r)
	}))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch renamed, wasRenamed := strings.CutPrefix(r.URL.Path, "/a/old/"); {
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case wasRenamed:
			http.Redirect(w, r, "/a/b/"+renamed, http.StatusTemporaryRedirect)
		case r.URL.Path == "/a/b/resolve/main/weights" || r.URL.Path == "/a/b/resolve/"+commit+"/weights":
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case strings.HasPrefix(r.URL.Path, "/a/escaping/"):
			w.Header().Set("X-Repo-Commit", "../../..")
		case strings.HasPrefix(r.URL.Path, "/a/broken/"):
			w.WriteHeader(http.StatusBadGateway)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(elsewhere.Close)
	t.Cleanup(hub.Close)
	for name, value := range map[string]string{
		"HF_ENDPOINT": hub.URL + "/", "HF_HOME": home, "HF_TOKEN": token,
		"HF_HUB_CACHE": "", "HF_TOKEN_PATH": "", "HF_HUB_OFFLINE": "", "HF_HUB_DOWNLOAD_TIMEOUT": "",
	} {
		t.Setenv(name, value)
	}
	return requests, home
}

func sending(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func get(t *testing.T, name string) (string, error) {
	repository, err := Open(name, nil)
	if err != nil {
		return "", err
	}
	return repository.File(t.Context(), 100, "preferred", "weights")
}

func TestAFileIsDownloadedOnceIntoTheHubsCache(t *testing.T) {
	requests, home := serve(t, sending(content))
	want := filepath.Join(home, "hub", "models--a--b", "snapshots", commit, "weights")
	if path, err := get(t, "hf:a/b"); err != nil || path != want || firstLine(path) != content {
		t.Fatal(path, err)
	}
	before := requests.Load()
	for _, offline := range []string{"", "1"} {
		t.Setenv("HF_HUB_OFFLINE", offline)
		for _, name := range []string{"hf:a/b", "hf:a/b@" + commit} {
			if path, err := get(t, name); err != nil || path != want {
				t.Error(name, path, err)
			}
		}
	}
	if _, err := get(t, "hf:a/old"); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") || requests.Load() != before {
		t.Error(err, requests.Load()-before)
	}
}

func TestTheSavedTokenFollowsARenamedModel(t *testing.T) {
	_, home := serve(t, sending(content))
	t.Setenv("HF_TOKEN", "")
	if _, err := get(t, "hf:a/old"); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "HF_TOKEN") {
		t.Error(err)
	}
	_ = os.WriteFile(filepath.Join(home, "token"), []byte(token+"\n"), 0o600)
	if path, err := get(t, "hf:a/old"); err != nil || firstLine(path) != content {
		t.Error(path, err)
	}
}

func TestAFailedDownloadLeavesNoFile(t *testing.T) {
	claiming := func(length string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", length) }
	}
	for _, each := range []struct {
		name, cause string
		store       http.HandlerFunc
	}{
		{"hf:a/b", "SHA-256", sending("something else")},
		{"hf:a/b", "unexpected EOF", claiming("50")},
		{"hf:a/b", "larger than the limit", claiming("1000000000000")},
		{"hf:a/b", "larger than the limit", sending(strings.Repeat("no length is given", 1000))},
		{"hf:a/b", "nothing came", func(w http.ResponseWriter, r *http.Request) { w.(http.Flusher).Flush(); <-r.Context().Done() }},
		{"hf:a/absent", "no such model", nil},
		{"hf:a/broken", "status 502", nil},
		{"hf:a/escaping", "does not answer as a hub does", nil},
		{"hf:a/../b", "not a model's name", nil},
	} {
		_, home := serve(t, each.store)
		if each.cause == "nothing came" {
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
		}
		if _, err := get(t, each.name); err == nil || !strings.Contains(err.Error(), each.cause) {
			t.Errorf("got %v, want %q", err, each.cause)
		}
		_ = filepath.WalkDir(home, func(path string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() && entry.Name() != "main" {
				t.Errorf("%s left %s", each.cause, path)
			}
			return nil
		})
	}
}

func TestAMistypedPathIsNoName(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]bool{
		"hf:owner/model": true, "timm/resnet18.a1_in1k": true, "timm/resnet18.a1_in1k@main": true,
		"runs/first": false, "timm/best.pth": false, "./timm/best": false, "timm/a/b": false, "weights": false,
	} {
		if IsName(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
	if _ = os.Mkdir("timm", 0o777); IsName("timm/resnet18.a1_in1k") {
		t.Error("a path into a folder was taken for a name")
	}
}
