package main

import (
	"context"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/ports"
)

// watchPlugins lets a folder hold its work to the files that plugins' options name.
func (h *host) watchPlugins() runfolder.Watched {
	watched := runfolder.Watch(h.lab.Plugins)
	h.lab.Plugins = watched
	return watched
}

// aside gives a command a workspace in which it can be stopped and resumed.
func (h *host) aside(ctx context.Context, request runfolder.Request, work func(ports.Workspace) error) error {
	plugins := h.watchPlugins()
	defer runfolder.NewParents(request.Path)()
	return h.inFolder(ctx, request, func(folder *runfolder.Folder) error {
		return folder.Aside(func() error { return work(folder.With(plugins)) })
	})
}
