package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/percept-vision/percept/ports"
)

var errNotFound = ports.BadInput("the hub has no such model, revision or file")

// client asks one hub for files.
type client struct {
	endpoint, tokenFile string
	// patience is the longest wait for the next bytes.
	patience    time.Duration
	downloading func(url string)
}

func newClient(home string, downloading func(url string)) client {
	c := client{
		endpoint:  strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		tokenFile: cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(home, "token")),
		patience:  time.Minute, downloading: downloading,
	}
	if seconds, err := strconv.ParseFloat(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 32); err == nil && seconds > 0 {
		c.patience = time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	return c
}

// description is what the hub says of a file. Only a large file has a digest, its SHA-256.
type description struct{ commit, digest string }

func (c client) describe(ctx context.Context, path string) (described description, err error) {
	err = c.ask(ctx, http.MethodHead, path, func(response *http.Response, _ func()) error {
		tag := strings.Trim(strings.TrimPrefix(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), "W/"), `"`)
		if described.commit = response.Header.Get("X-Repo-Commit"); len(tag) == 2*sha256.Size {
			described.digest = tag
		}
		return nil
	})
	return described, err
}

func (c client) download(ctx context.Context, path, digest string, limit int64, to io.Writer) error {
	if c.downloading != nil {
		c.downloading(c.endpoint + "/" + path)
	}
	return c.ask(ctx, http.MethodGet, path, func(response *http.Response, alive func()) error {
		tooLarge := ports.BadInput("it is larger than the limit of %d MiB", limit>>20)
		if response.ContentLength > limit {
			return tooLarge
		}
		hash := sha256.New()
		switch size, err := io.Copy(io.MultiWriter(to, hash, pulse(alive)), io.LimitReader(response.Body, limit+1)); {
		case err != nil:
			return err
		case size > limit:
			return tooLarge
		case digest != "" && digest != hex.EncodeToString(hash.Sum(nil)):
			return errors.New("what came does not have the SHA-256 that the hub gave")
		}
		return nil
	})
}

// pulse is called at every write.
type pulse func()

func (p pulse) Write(data []byte) (int, error) {
	p()
	return len(data), nil
}

// ask gives up once read has not called alive for the client's patience.
func (c client) ask(ctx context.Context, method, path string, read func(response *http.Response, alive func()) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(c.patience, func() { cancel(fmt.Errorf("nothing came for %v", c.patience)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, method, c.endpoint+"/"+path, nil)
	if err != nil {
		return ports.BadInput("HF_ENDPOINT: %w", err)
	}
	if token := cmp.Or(strings.TrimSpace(os.Getenv("HF_TOKEN")), firstLine(c.tokenFile)); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{CheckRedirect: redirect}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return errNotFound
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return ports.BadInput("the hub refused (status %d): check the name or, for a private or gated model, HF_TOKEN", status)
	case status != http.StatusOK && (method != http.MethodHead || status/100 != 3):
		return fmt.Errorf("the hub answered with status %d", status)
	}
	return read(response, func() { silence.Reset(c.patience) })
}

// redirect keeps the token from every other host. Go's own rule would pass it to subdomains and other ports.
func redirect(request *http.Request, earlier []*http.Request) error {
	const most = 10
	first := earlier[0].URL
	switch {
	case len(earlier) >= most:
		return errors.New("too many redirections")
	case request.Method == http.MethodHead && request.Response.Header.Get("X-Repo-Commit") != "":
		return http.ErrUseLastResponse // the hub describes a file as it points to its store
	case request.URL.Scheme != first.Scheme || request.URL.Host != first.Host:
		request.Header.Del("Authorization")
	}
	return nil
}
