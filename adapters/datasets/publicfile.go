package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// StudyData gives the path of a study's data, once it is checked. Without download, a file that
// would have to be fetched is absent.
func (l Library) StudyData(ctx context.Context, data study.Data, download bool) (path string, absent bool, err error) {
	file, q := publicFile{URL: data.URL, SHA256: data.SHA256}, l.query("", "")
	switch {
	case data.Path != "" && data.SHA256 != "":
		if err := file.verify(data.Path); err != nil {
			return "", false, fmt.Errorf("data.path is not the file that data.sha256 names: %w", err)
		}
		return data.Path, false, nil
	case data.Path != "" || data.URL == "":
		return data.Path, false, nil
	case !download:
		path, found, err := file.cached(q)
		return path, !found, err
	}
	if path, err = file.fetch(ctx, q); err != nil {
		return "", false, fmt.Errorf("cannot download the data: %w\nWithout a network, copy the file here and add --set data.path=FILE", err)
	}
	return path, false, nil
}

const maxPublicFileBytes = 4 << 30

// publicFile is a published file that is known by its SHA-256.
type publicFile struct{ URL, SHA256 string }

// verify refuses a copy that has other content.
func (p publicFile) verify(path string) error {
	sum, err := digest.File(path)
	if err != nil {
		return ports.BadInput("%w", err)
	}
	return p.compare(path, sum)
}

func (p publicFile) compare(source, sum string) error {
	if !strings.EqualFold(sum, p.SHA256) {
		return ports.BadInput("%s has the SHA-256 %s, and not %s", source, sum, p.SHA256)
	}
	return nil
}

// cached gives the file's place in the cache, and whether a sound copy is there.
func (p publicFile) cached(q query) (place string, found bool, err error) {
	address, err := url.Parse(p.URL)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return "", false, ports.BadInput("%.200q is no http or https address", p.URL)
	}
	cache, err := q.cache()
	place = filepath.Join(cache, "files", strings.ToLower(p.SHA256)+path.Ext(address.Path))
	return place, err == nil && p.verify(place) == nil, err
}

// fetch gives the cached file, and downloads it first if it is absent or damaged.
func (p publicFile) fetch(ctx context.Context, q query) (string, error) {
	place, found, err := p.cached(q)
	if found || err != nil {
		return place, err
	}
	q.Downloading(p.URL)
	body, err := get(ctx, p.URL)
	if err != nil {
		return "", err
	}
	defer body.Close()
	return place, wholefile.Put(place, func(file io.Writer) error {
		sum := sha256.New()
		if _, err := io.Copy(io.MultiWriter(file, sum), io.LimitReader(body, maxPublicFileBytes)); err != nil {
			return err
		}
		return p.compare(p.URL, hex.EncodeToString(sum.Sum(nil)))
	})
}
