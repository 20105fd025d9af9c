package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

const maxPublicFileBytes = 4 << 30

// PublicFile is a published file that is known by its SHA-256.
type PublicFile struct{ URL, SHA256 string }

// Verify refuses a copy that has other content.
func (p PublicFile) Verify(path string) error {
	sum, err := digest.File(path)
	if err != nil {
		return ports.BadInput("%w", err)
	}
	return p.compare(path, sum)
}

func (p PublicFile) compare(source, sum string) error {
	if !strings.EqualFold(sum, p.SHA256) {
		return ports.BadInput("%s has the SHA-256 %s, and not %s", source, sum, p.SHA256)
	}
	return nil
}

// Cached gives the file's place in the request's cache, and whether a sound copy is there.
func (p PublicFile) Cached(request Request) (place string, found bool, err error) {
	address, err := url.Parse(p.URL)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return "", false, ports.BadInput("%.200q is no http or https address", p.URL)
	}
	cache, err := request.cache()
	place = filepath.Join(cache, "files", strings.ToLower(p.SHA256)+path.Ext(address.Path))
	return place, err == nil && p.Verify(place) == nil, err
}

// Fetch gives the cached file, and downloads it first if it is absent or damaged.
func (p PublicFile) Fetch(ctx context.Context, request Request) (string, error) {
	place, found, err := p.Cached(request)
	if found || err != nil {
		return place, err
	}
	if err := os.MkdirAll(filepath.Dir(place), 0o777); err != nil {
		return "", err
	}
	request.Downloading(p.URL)
	body, err := get(ctx, p.URL)
	if err != nil {
		return "", err
	}
	defer body.Close()
	return place, wholefile.Write(place, func(file io.Writer) error {
		sum := sha256.New()
		if _, err := io.Copy(io.MultiWriter(file, sum), io.LimitReader(body, maxPublicFileBytes)); err != nil {
			return err
		}
		return p.compare(p.URL, hex.EncodeToString(sum.Sum(nil)))
	})
}
