package pluginhost

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// Observer implements ports.Plugins.
func (h *Host) Observer(ctx context.Context, name string) (ports.ObserverPlugin, error) {
	p, err := h.start(ctx, ports.KindObserver, name)
	if err != nil {
		return nil, err
	}
	// One client serves all who use the process, so that they take turns in its memory.
	client, _ := p.graphs.LoadOrStore(ports.KindObserver, &wire.Observer{Conn: p.protocol.Conn, Memory: p.memory, Explain: p.explain})
	return client.(*wire.Observer), nil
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
