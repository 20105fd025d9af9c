package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/ports"
)

// resuming is what a command that can be stopped and resumed knows of that.
type resuming struct {
	saveEvery time.Duration
	// madeOut is the folder that was made for want of --out.
	madeOut    string
	toldResume bool
}

func (h *host) saveEveryFlag(command *cobra.Command) {
	command.Flags().DurationVar(&h.saveEvery, "save-every", 0, "save work under way at this `interval`, such as 30s or 10m (default: every minute, or less often if saving is slow)")
}

// inFolder does work in a run's folder, which is locked meanwhile.
func (h *host) inFolder(ctx context.Context, request runfolder.Request, work func(*runfolder.Folder) error) error {
	if h.saveEvery < 0 {
		return ports.BadInput("--save-every cannot be negative")
	}
	request.Device, request.SaveEvery, request.Say, request.Warn = h.lab.Compute.Device(), h.saveEvery, h.say, h.warn
	folder, err := runfolder.Open(request)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err = work(folder); folder.Finished() {
		if err == nil {
			h.logger.Info(fmt.Sprintf("the run in %q had finished already, and is left as it is", folder.Path()))
		}
		return err
	}
	if err == nil {
		return nil
	}
	if unsaved := folder.Unsaved(); unsaved != nil && ctx.Err() != nil {
		h.logger.Warn(unsaved.Error())
	}
	if weights := folder.BestWeights(); weights != "" {
		h.logger.Info(fmt.Sprintf("the best weights so far are in %q", weights))
	}
	if folder.HasSaved() && (ctx.Err() != nil || !ports.IsBadInput(err)) {
		if request.Path == "" {
			h.madeOut = folder.Path()
		}
		h.printResume()
	}
	return err
}

// printResume gives the command that goes on with what this one saved, once.
func (h *host) printResume() {
	if h.toldResume {
		return
	}
	h.toldResume = true
	words := os.Args
	if h.madeOut != "" {
		words = slices.Concat(words, []string{"--out", h.madeOut})
	}
	terminal.PrintResume(os.Stderr, words)
}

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
