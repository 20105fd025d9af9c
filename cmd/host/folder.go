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
	request.Device, request.SaveEvery, request.Say = h.lab.Compute.Device(), h.saveEvery, func(sentence string) { h.logger.Info(sentence) }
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
