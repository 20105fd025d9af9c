package pluginhost

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// entry is a plugin that may not have been started yet.
type entry struct {
	host    *Host
	id      identity
	paths   []string
	builtIn bool

	lock    sync.Mutex
	pin     string
	process *process
	// checksum is that of the file as the process started.
	checksum string
}

// ownChecksum is taken once, since every built-in plugin has it.
var ownChecksum = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return digest.File(self)
})

// started returns the plugin's process. One that has died is an error from then on: a new one might
// come from another file, and a run would then mix two plugins.
func (e *entry) started(ctx context.Context) (*process, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if err := context.Cause(e.host.lifetime); err != nil {
		return nil, err
	}
	if len(e.paths) > 1 {
		return nil, ports.BadInput("plugin %s is in both %s: remove one, or give it another name", e.id, strings.Join(e.paths, " and "))
	}
	if e.process != nil {
		return e.process, e.process.death()
	}
	if err := e.identify(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.host.lifetime, cancel)()
	var err error
	e.process, err = e.launch(ctx)
	return e.process, err
}

// identify takes the file's checksum, and holds it against the pin. The host's own is large, and waits until it is needed.
func (e *entry) identify() (err error) {
	switch {
	case !e.builtIn:
		e.checksum, err = digest.File(e.paths[0])
	case e.pin != "" || e.id.kind == ports.KindTeacher:
		e.checksum, err = ownChecksum()
	}
	if err != nil {
		return ports.BadInput("plugin %s: %w", e.id, err)
	}
	if e.pin != "" && e.pin != e.checksum {
		return ports.BadInput("plugin %s (%s) was not started: its SHA-256 is %s, and it is pinned to %s. Restore the file or, if you trust it, change the pin",
			e.id, e.paths[0], e.checksum, e.pin)
	}
	return nil
}

// take gives the plugin another file or a pin, which is too late once another file has started.
func (e *entry) take(source ports.PluginSource) error {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.pin = cmp.Or(source.SHA256, e.pin)
	switch {
	case source.Path == "" || slices.Equal(e.paths, []string{source.Path}):
	case e.builtIn:
		return ports.BadInput("plugin %s is built in: give %q another name", e.id, source.Path)
	case e.process != nil:
		return ports.BadInput("plugin %s is both %q and %q: give one of them another name", e.id, e.paths[0], source.Path)
	default:
		e.paths = []string{source.Path}
	}
	return nil
}

// greet makes the first calls to a new process.
func (e *entry) greet(ctx context.Context, p *process) (err error) {
	if p.manifest, err = wire.Describe(ctx, p.protocol.Conn); err != nil {
		return err
	}
	if claimed := (identity{p.manifest.Kind, p.manifest.Name}); claimed != e.id {
		return fmt.Errorf("it calls itself %q", claimed)
	}
	// Stored labels must not outlive the code that made them, whatever its version says.
	if e.id.kind == ports.KindTeacher {
		p.manifest.Build = e.checksum
	}
	if p.manifest.Computes && e.host.device != nil {
		p.loan.Compute = e.host.device
		p.awaitSession, err = wire.Lend(ctx, p.protocol, &p.loan, p.memory, p.watch.serving)
	}
	return err
}

func (e *entry) launch(ctx context.Context) (*process, error) {
	words, err := command(e.paths[0])
	if err != nil {
		return nil, fmt.Errorf("plugin %s: %w", e.id, err)
	}
	return launch(ctx, "plugin "+e.id.String(), newChild(words, e.id, e.host.logger.With(zap.Stringer("plugin", e.id))), e.host.Timeout, e.greet)
}

func (e *entry) record() (record ports.PluginRecord, used bool) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.process == nil {
		return record, false
	}
	record = ports.PluginRecord{Kind: e.id.kind, Name: e.id.name, Version: e.process.manifest.Version, BuiltIn: e.builtIn, Path: e.paths[0], SHA256: e.checksum}
	if e.builtIn {
		// A program that may be run but not read has no checksum.
		record.Path = ""
		record.SHA256, _ = ownChecksum()
	}
	return record, true
}

func (e *entry) close() {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.process != nil {
		e.process.close()
	}
}
