package pluginhost

import (
	"context"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports"
)

// entry is a plugin that may not have been started yet.
type entry struct {
	id       identity
	paths    []string
	lifetime context.Context
	device   ports.Compute
	logger   *zap.Logger

	lock    sync.Mutex
	process *process
}

// started returns the plugin's process. One that has died is an error from then on: a new one might
// come from another file, and a run would then mix two plugins.
func (e *entry) started(ctx context.Context) (*process, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if err := context.Cause(e.lifetime); err != nil {
		return nil, err
	}
	if len(e.paths) > 1 {
		return nil, ports.BadInput("plugin %s is in both %s: remove one, or give it another name", e.id, strings.Join(e.paths, " and "))
	}
	if e.process != nil {
		return e.process, e.process.death()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.lifetime, cancel)()
	var err error
	e.process, err = launchPlugin(ctx, e.id, e.paths[0], e.device, e.logger)
	return e.process, err
}

func (e *entry) close() {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.process != nil {
		e.process.close()
	}
}
