// Package illusionfiles saves Kanizsa figures and the illusion stimuli, and finds the latter's reconstructions in a tree of folders.
package illusionfiles

import (
	"context"
	"path"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
)

const surfaceFolder, unitFolder = "surfaces", "units"

// Export says what to draw, and where.
type Export struct {
	Folder string
	Size   int
	// Units adds the patterns of the unit analysis.
	Units bool
}

func surfaceOf(s illusion.Stimulus) string {
	return path.Join(surfaceFolder, "red_surface-"+s.Illusion)
}

// Write fills a new or empty folder, and names the pictures' files.
func (e Export) Write(ctx context.Context, lab experiment.Lab) (files []string, err error) {
	if err := illusion.CheckSize(e.Size); err != nil {
		return nil, err
	}
	var patterns []illusion.Pattern
	for _, s := range illusion.All() {
		patterns = append(patterns, illusion.Pattern{Name: s.Name, Draw: s.Draw})
	}
	for _, s := range illusion.ColourIllusions() {
		patterns = append(patterns, illusion.Pattern{Name: surfaceOf(s), Draw: s.Surface})
	}
	subfolders := []string{surfaceFolder}
	if e.Units {
		subfolders = append(subfolders, unitFolder)
		for _, p := range illusion.Patterns() {
			patterns = append(patterns, illusion.Pattern{Name: path.Join(unitFolder, p.Name), Draw: p.Draw})
		}
	}
	for _, p := range patterns {
		files = append(files, p.Name+".png")
	}
	return files, newfolder.Fill(e.Folder, func(f *newfolder.Folder) error {
		if err := f.Make(subfolders...); err != nil {
			return err
		}
		err := lab.DrawPatterns(ctx, patterns, e.Size, func(name string, drawn picture.Picture) error {
			encoded, err := imagefile.EncodePNGQuickly(drawn)
			if err != nil {
				return err
			}
			return f.Write(name+".png", encoded)
		})
		if err != nil {
			return err
		}
		return report.WriteStimuli(f, func(s illusion.Stimulus) string { return surfaceOf(s) + ".png" })
	})
}
