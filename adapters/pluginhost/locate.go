package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

var offeredName = regexp.MustCompile(`\bpercept-[a-z]+-` + namePattern)

// Locate finds what the user means by NAME, KIND/NAME or a path. A program whose file's name does not
// say which plugins it serves is asked.
func (h *Host) Locate(ctx context.Context, given string) ([]ports.PluginSource, error) {
	_, absent := os.Stat(given)
	kind, name, _ := strings.Cut(given, "/")
	// A word that is no kind is a slip, unless it is a folder.
	if validName.MatchString(kind) && validName.MatchString(name) && !namedFile.MatchString(name) && (absent != nil || slices.Contains(wire.Kinds(), kind)) {
		_, err := h.find(identity{ports.Kind(kind), name})
		return []ports.PluginSource{{Kind: ports.Kind(kind), Name: name}}, err
	}
	if IsPath(given) || namedFile.MatchString(given) {
		return h.servedBy(ctx, given)
	}
	var found []ports.PluginSource
	var names []string
	for _, plugin := range h.entries() {
		if names = append(names, plugin.id.name); plugin.id.name == given {
			found = append(found, ports.PluginSource{Kind: plugin.id.kind, Name: given})
		}
	}
	if found != nil {
		return found, nil
	}
	if absent == nil {
		return nil, ports.BadInput("no plugin is named %q. For the file, write ./%[1]s", given)
	}
	return nil, suggest.Unknown("plugin", given, names)
}

// Find starts and describes the one plugin that Locate finds.
func (h *Host) Find(ctx context.Context, given string) (ports.Manifest, error) {
	sources, err := h.Locate(ctx, given)
	if err != nil {
		return ports.Manifest{}, err
	}
	first := sources[0]
	switch {
	case len(sources) > 1 && first.Path != "":
		return ports.Manifest{}, ports.BadInput("%q serves several plugins: choose one, as in %s/%s --plugin %[2]s/%[3]s=PATH", given, first.Kind, first.Name)
	case len(sources) > 1:
		return ports.Manifest{}, ports.BadInput("several plugins are named %q: give the kind too, as in %s/%s", given, first.Kind, given)
	}
	if err := h.Name(first); err != nil {
		return ports.Manifest{}, err
	}
	return h.Describe(ctx, first.Kind, first.Name)
}

func (h *Host) servedBy(ctx context.Context, path string) (sources []ports.PluginSource, err error) {
	if path, err = filepath.Abs(path); err == nil {
		err = checkFile(path)
	}
	if err != nil {
		return nil, ports.BadInput("%w", err)
	}
	if source, err := complete(ports.PluginSource{Path: path}, ""); err == nil {
		return append(sources, source), nil
	}
	if isScript(path) {
		source, err := ObserverAt(path)
		return append(sources, source), err
	}
	// Asked for a plugin that it does not have, it names those that it has, and exits.
	child := newChild([]string{path}, identity{"?", "?"}, zap.NewNop())
	_, err = launch(ctx, "the program", child, h.Timeout, func(context.Context, *process) error { return errors.New("it serves any name") })
	for _, name := range offeredName.FindAllString(child.log.end(), -1) {
		source, err := complete(ports.PluginSource{Path: name}, "")
		if source.Path = path; err == nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if sources == nil {
		return nil, ports.BadInput("%w\nIt named no plugin: call sdk.Serve first in main, or name the file percept-KIND-NAME", err)
	}
	return sources, nil
}

var notInNames = regexp.MustCompile(`[^a-z0-9_-]+`)

// IsPath tells an observer's file from its name.
func IsPath(given string) bool { return isScript(given) || filepath.Base(given) != given }

// ObserverAt names the observer in any file after that file.
func ObserverAt(path string) (ports.PluginSource, error) {
	stem := strings.TrimPrefix(strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), "percept-observer-")
	path, err := filepath.Abs(path)
	return ports.PluginSource{Kind: ports.KindObserver, Name: cmp.Or(strings.Trim(notInNames.ReplaceAllString(stem, "-"), "_-"), "script"), Path: path}, err
}
