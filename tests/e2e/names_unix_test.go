//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/tests/rig"
)

func TestAFolderWithStrayFilesAndOddNamesGivesInertResults(t *testing.T) {
	d, blocks := newDesk(t), rig.Cycle(12)
	classes := []string{`<img src=x onerror="a">`, "=HYPERLINK(1)", "@a\x1b[2J"}
	for _, part := range []string{"Train", "TEST"} {
		for i, class := range blocks {
			folder := part + "/" + classes[class] + "/"
			d.write(fmt.Sprintf("data/%s+%d<b>.PNG", folder, i), rig.Must(imagefile.EncodePNG(rig.Must(blocks.Picture(i))(t)))(t))
			for _, stray := range []string{".DS_Store", part + "/Thumbs.db", folder + "._0.png", folder + "Thumbs.db", folder + "desktop.ini", part + "/__MACOSX/a.png"} {
				d.write("data/"+stray, []byte("\x00\x05\x16\x07"))
			}
		}
	}
	d.write("odd.yaml", []byte(`{name: "-<img src=x>\e[2J", data: {folder: data}, backbone: {name: icpnet, options: {width: 8, size: 32}},
  training: {epochs: 1, batch: 4, select: last}, evaluation: {intervals: 4, directions: hor}, report: {gradcam: []}}`))
	for _, command := range []string{"run odd.yaml --out run", "report run --out compared", "evaluate --weights run/weights.safetensors --data data"} {
		l := d.start(command)
		if said := d.finish(l, 0) + l.stderr.String(); strings.Contains(said, "\x1b") {
			t.Errorf("%s acts on the terminal: %q", command, said)
		}
	}
	if page := d.read("run/report.html") + d.read("compared/report.html"); strings.Contains(page, "<img src=x") || !strings.Contains(page, "&lt;img src=x onerror") {
		t.Error("a name is markup in a page, or is not there")
	}
	if answers := strings.Count(d.read("run/predictions.csv"), ",clean,"); answers != len(blocks) {
		t.Errorf("%d of %d pictures were scored", answers, len(blocks))
	}
	for _, path := range rig.Must(filepath.Glob(d.path("*/*.csv")))(t) {
		name := rig.Must(filepath.Rel(d.folder, path))(t)
		for _, row := range d.records(name) {
			for _, cell := range row {
				if strings.IndexAny(cell, "=+@") == 0 || strings.HasPrefix(cell, "-<") {
					t.Errorf("%s has the formula %q", name, cell)
				}
			}
		}
	}
}
