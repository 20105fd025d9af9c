// Package hub fetches the files of models on Hugging Face. It shares the cache and the environment
// variables of the hub's own client.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// Repository is one revision of a model.
type Repository struct {
	name, revision string
	// commit is empty until the cache or the hub has told it.
	commit string
	// folder is the model's in the cache.
	folder  string
	offline bool
	client
}

// Open takes a name for which IsName holds. Downloading, if it is not nil, is told of each download.
func Open(name string, downloading func(url string)) (*Repository, error) {
	parts := namePattern.FindStringSubmatch(strings.TrimPrefix(name, Prefix))
	if parts == nil {
		return nil, ports.BadInput("%q is not a model's name: write %sOWNER/NAME, or %[2]sOWNER/NAME@REVISION", name, Prefix)
	}
	home := os.Getenv("HF_HOME")
	if home == "" {
		users, err := os.UserHomeDir()
		if err != nil {
			return nil, ports.BadInput("set HF_HOME to a folder for downloads: %w", err)
		}
		home = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(users, ".cache")), "huggingface")
	}
	r := &Repository{
		name: parts[1] + "/" + parts[2], revision: cmp.Or(parts[3], "main"),
		folder:  filepath.Join(cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(home, "hub")), "models--"+parts[1]+"--"+parts[2]),
		offline: slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))),
		client:  newClient(home, downloading),
	}
	if known := cmp.Or(firstLine(r.reference()), r.revision); commitPattern.MatchString(known) {
		r.commit = known
	}
	return r, nil
}

func (r *Repository) reference() string { return filepath.Join(r.folder, "refs", r.revision) }

// firstLine is empty if there is no such file.
func firstLine(path string) string {
	text, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSpace(line)
}

// File gives the path of the first of these files that the cache holds, or else that the model has.
// A download of over limit bytes is refused.
func (r *Repository) File(ctx context.Context, limit int64, files ...string) (path string, err error) {
	for _, file := range files {
		if _, err := os.Stat(r.path(file)); err == nil && r.commit != "" {
			return r.path(file), nil
		}
	}
	if r.offline {
		return "", ports.BadInput("%s of %s is not in the cache (%s), and HF_HUB_OFFLINE forbids a download", files[0], r.name, r.folder)
	}
	for _, file := range files {
		if err = r.fetch(ctx, file, limit); err == nil {
			return r.path(file), nil
		} else if !errors.Is(err, errNotFound) {
			break
		}
	}
	return "", fmt.Errorf("cannot download %s of %s: %w", strings.Join(files, " or "), r.name, err)
}

func (r *Repository) path(file string) string {
	return filepath.Join(r.folder, "snapshots", r.commit, file)
}

// fetch keeps to one commit, so that a model's files belong together.
func (r *Repository) fetch(ctx context.Context, file string, limit int64) error {
	described, err := r.describe(ctx, r.name+"/resolve/"+cmp.Or(r.commit, r.revision)+"/"+file)
	if err != nil {
		return err
	}
	if r.commit == "" {
		if !commitPattern.MatchString(described.commit) {
			return fmt.Errorf("%s does not answer as a hub does, with the commit of a file", r.endpoint)
		}
		r.commit = described.commit
		if err := wholefile.Put(r.reference(), func(to io.Writer) error { _, err := io.WriteString(to, r.commit); return err }); err != nil {
			return err
		}
	}
	return wholefile.Put(r.path(file), func(to io.Writer) error {
		return r.download(ctx, r.name+"/resolve/"+r.commit+"/"+file, described.digest, limit, to)
	})
}
