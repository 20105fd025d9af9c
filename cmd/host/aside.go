package main

import (
	"context"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/ports"
)

// aside gives a command a workspace in which it can be stopped and resumed.
func (h *host) aside(ctx context.Context, request runfolder.Request, work func(ports.Workspace) error) error {
	defer runfolder.NewParents(request.Path)()
	return h.inFolder(ctx, request, func(folder *runfolder.Folder) error {
		return folder.Aside(func() error { return work(folder.With(h.lab.Plugins)) })
	})
}
