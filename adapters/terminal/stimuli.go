package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/stimuli"
)

// Export prints what was written to a folder.
func (p Printer) Export(export experiment.Export, folder string) error {
	document := struct {
		Folder string `json:"folder"`
		experiment.Export
	}{folder, export}
	return p.print(document, func(words page) {
		words.row(fmt.Sprintf("%s, at %d px and offset %g: %s", conditionsOf(len(export.Conditions), export.Pictures), export.Size, export.Offset, folder))
		words.kept(export.Masks)
		words.warnings(export.Warnings)
	})
}

// Kanizsa prints what was written to a folder.
func (p Printer) Kanizsa(k stimuli.Kanizsa, folder string, files []string) error {
	document := struct {
		Folder string `json:"folder"`
		stimuli.Kanizsa
		Files []string `json:"files"`
	}{folder, k, files}
	return p.print(document, func(words page) { words.row(fmt.Sprintf("%d figures at %d px: %s", len(files), k.Size, folder)) })
}

// Illusions tells where the illusion stimuli were saved.
func (p Printer) Illusions(folder string, size int, files []string) error {
	document := struct {
		Folder  string              `json:"folder"`
		Size    int                 `json:"size"`
		Files   []string            `json:"files"`
		Stimuli []illusion.Stimulus `json:"stimuli"`
	}{folder, size, files, illusion.All()}
	return p.print(document, func(words page) {
		words.row(fmt.Sprintf("%d stimuli and %d other pictures at %d px: %s", len(document.Stimuli), len(files)-len(document.Stimuli), size, folder))
	})
}
