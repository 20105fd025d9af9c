package datasets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/percept-vision/percept/adapters/wholefile"
)

const (
	maxDownloadBytes = 64 << 20
	downloadTimeout  = 15 * time.Minute
)

// fetch reads one published file from the cache, and downloads it first if it is absent or damaged.
func (n named) fetch(ctx context.Context, q query, part split, kind content) (idxFile, error) {
	cache, err := q.cache()
	if err != nil {
		return idxFile{}, n.unavailable(err)
	}
	name, digest := publishedName(part, kind), n.digest(part, kind)
	path := filepath.Join(cache, n.name, name)
	if cached, err := readIDX(path, kind); err == nil && cached.digest == digest {
		return cached, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return idxFile{}, n.unavailable(err)
	}
	var failures error
	for _, mirror := range n.mirrors {
		if q.Downloading != nil {
			q.Downloading(mirror + name)
		}
		packed, err := download(ctx, mirror+name, kind, digest)
		if ctx.Err() != nil {
			return idxFile{}, ctx.Err()
		}
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		if err := wholefile.WriteBytes(path, packed); err != nil {
			return idxFile{}, n.unavailable(err)
		}
		return readIDX(path, kind)
	}
	return idxFile{}, n.unavailable(failures)
}

func (n named) unavailable(cause error) error {
	return fmt.Errorf("cannot download %s: %w\nWithout a network, copy its four files (%s and so on) "+
		"into a folder, and give that folder as the data", n.about.Name, cause, publishedName(train, images))
}

func (q query) cache() (string, error) {
	if q.Cache != "" {
		return q.Cache, nil
	}
	usersCache, err := os.UserCacheDir()
	return filepath.Join(usersCache, "percept", "datasets"), err
}

func get(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s: status %d", url, response.StatusCode)
	}
	return response.Body, nil
}

// download returns a file as it was served, once its content has the right digest.
func download(ctx context.Context, url string, kind content, digest string) ([]byte, error) {
	body, err := get(ctx, url)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var packed bytes.Buffer
	parsed, err := parseIDX(io.TeeReader(io.LimitReader(body, maxDownloadBytes), &packed), kind)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	if parsed.digest != digest {
		return nil, fmt.Errorf("%s: its SHA-256 is not the published file's", url)
	}
	return packed.Bytes(), nil
}
