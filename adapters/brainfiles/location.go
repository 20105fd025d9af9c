package brainfiles

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Location is PATH[:VARIABLE[.T]][,OPTION=VALUE]...
type Location struct {
	Path       string
	Variable   string
	Transposed bool
	Options    map[string]string

	folder bool
}

// ParseLocation takes the longest path that exists, so a file's name may hold colons and commas.
func ParseLocation(text string) (Location, error) {
	end := len(text)
	info, err := os.Stat(text)
	for err != nil && !errors.Is(err, fs.ErrPermission) {
		cut := strings.LastIndexAny(text[:end], ":,")
		if cut <= len(filepath.VolumeName(text)) {
			break
		}
		end = cut
		info, err = os.Stat(text[:end])
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Location{}, ports.BadInput("%s: there is no such file or folder", text)
	}
	if err != nil {
		return Location{}, ports.BadInput("%w", err)
	}
	at := Location{Path: text[:end], Options: map[string]string{}, folder: info.IsDir()}
	parts := strings.Split(text[end:], ",")
	at.Variable, at.Transposed = strings.CutSuffix(strings.TrimPrefix(parts[0], ":"), ".T")
	for _, option := range parts[1:] {
		name, value, found := strings.Cut(option, "=")
		if !found {
			return Location{}, ports.BadInput("%s: %q is not of the form NAME=VALUE, as in data.mat:X,labels=names", text, option)
		}
		at.Options[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return at, nil
}

// Allow is bad input if there are other options than some.
func (at Location) Allow(options ...string) error {
	for _, name := range slices.Sorted(maps.Keys(at.Options)) {
		if !slices.Contains(options, name) {
			return fmt.Errorf("%s: %w", at.Path, suggest.Unknown("option", name, options))
		}
	}
	return nil
}

// Find looks for a file that an option names: beside the data first, and then as it is given.
func (at Location) Find(name string) (path string, found bool) {
	for _, path := range []string{filepath.Join(filepath.Dir(filepath.Clean(at.Path)), name), name} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, true
		}
	}
	return name, false
}
