// Package pluginhost runs each plugin, and each compute adapter that needs it, in a process of its
// own, over go-plugin and gRPC.
package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// Host implements ports.Plugins. It is safe for concurrent use.
type Host struct {
	// Timeout, if set before the first use, is the longest that a plugin may keep the host waiting.
	// Without it, only a plugin that does no work is given up.
	Timeout time.Duration

	device   ports.Compute
	logger   *zap.Logger
	lifetime context.Context
	stop     context.CancelCauseFunc

	lock    sync.Mutex
	plugins map[identity]*entry
}

var _ ports.Plugins = (*Host)(nil)

var errClosed = errors.New("the plugin host is closed")

// New finds the plugins in the user's plugin folder, and starts none. The built-in ones are served
// by this same executable, so main must begin:
//
//	if sdk.Requested() {
//		sdk.Serve(builtins...)
//	}
//
// Plugins that compute are lent the device, which may be nil and must outlast the host.
func New(builtins []ports.Plugin, device ports.Compute, logger *zap.Logger) (*Host, error) {
	paths, err := discover(builtins)
	if err != nil {
		return nil, err
	}
	lifetime, stop := context.WithCancelCause(context.Background())
	host := &Host{plugins: map[identity]*entry{}, device: device, logger: logger, lifetime: lifetime, stop: stop}
	for id := range paths {
		host.add(id).paths = paths[id]
	}
	for _, builtin := range builtins {
		host.plugins[identity{builtin.Manifest().Kind, builtin.Manifest().Name}].builtIn = true
	}
	return host, nil
}

// add returns a plugin's entry, which it makes if there is none.
func (h *Host) add(id identity) *entry {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.plugins[id] == nil {
		h.plugins[id] = &entry{host: h, id: id}
	}
	return h.plugins[id]
}

// entries lists the plugins by kind and name.
func (h *Host) entries() []*entry {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.SortedFunc(maps.Values(h.plugins), func(a, b *entry) int { return cmp.Compare(a.id.String(), b.id.String()) })
}

// Close ends every plugin's process, and waits for that.
func (h *Host) Close() {
	h.stop(errClosed)
	var stopping sync.WaitGroup
	for _, plugin := range h.entries() {
		stopping.Go(plugin.close)
	}
	stopping.Wait()
}

func (h *Host) start(ctx context.Context, kind ports.Kind, name string) (*process, error) {
	plugin, err := h.find(identity{kind, name})
	if err != nil {
		return nil, err
	}
	return plugin.started(ctx)
}

func (h *Host) find(wanted identity) (*entry, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if plugin, ok := h.plugins[wanted]; ok {
		return plugin, nil
	}
	if !slices.Contains(wire.Kinds(), string(wanted.kind)) {
		return nil, suggest.Unknown("kind of plugin", string(wanted.kind), wire.Kinds())
	}
	var names []string
	for id := range h.plugins {
		if id.kind == wanted.kind {
			names = append(names, id.name)
		}
	}
	return nil, fmt.Errorf("%w\nA plugin that is not installed is named by --plugin PATH, or under plugins in the config", suggest.Unknown(string(wanted.kind), wanted.name, names))
}

// Used implements ports.Plugins.
func (h *Host) Used() (records []ports.PluginRecord) {
	for _, plugin := range h.entries() {
		if record, used := plugin.record(); used {
			records = append(records, record)
		}
	}
	return records
}

// List starts every plugin and returns their manifests, by kind and name. So that one faulty file
// does not hide the rest, a plugin that fails is left out with a warning.
func (h *Host) List(ctx context.Context) ([]ports.Manifest, error) {
	var manifests []ports.Manifest
	for _, plugin := range h.entries() {
		manifest, err := h.Describe(ctx, plugin.id.kind, plugin.id.name)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			h.logger.Warn(err.Error())
		default:
			manifests = append(manifests, manifest)
		}
	}
	return manifests, nil
}

// Describe implements ports.Plugins.
func (h *Host) Describe(ctx context.Context, kind ports.Kind, name string) (ports.Manifest, error) {
	p, err := h.start(ctx, kind, name)
	if err != nil {
		return ports.Manifest{}, err
	}
	return p.manifest, nil
}

// Resolve implements ports.Plugins.
func (h *Host) Resolve(ctx context.Context, kind ports.Kind, name string, options ports.Options) (ports.Options, error) {
	p, err := h.start(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	resolved, err := wire.Resolve(ctx, p.protocol.Conn, p.manifest, options)
	return resolved, p.explain(err)
}
