package stimuli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
)

func readShared(t *testing.T, name string) picture.Picture {
	t.Helper()
	shared := os.Getenv("PERCEPT_SHARED")
	if shared == "" {
		t.Skip("set PERCEPT_SHARED to the folder whose data/gratings holds Fan and Zeng's images")
	}
	read, err := imagefile.Read(filepath.Join(shared, "data", name))
	if err != nil {
		t.Fatal(err)
	}
	return read.Grey()
}

// compare counts the pixels that differ from a published image, and allows 10.
func compare(t *testing.T, drawn picture.Picture, name string) int {
	t.Helper()
	differing := 0
	for i, want := range readShared(t, name).Pixels {
		if drawn.Pixels[i] != want {
			differing++
		}
	}
	if differing > 10 {
		t.Errorf("%s: %d pixels differ", name, differing)
	}
	return differing
}

func TestDigitsMatchThePublishedGratings(t *testing.T) {
	folder := os.Getenv("PERCEPT_MNIST")
	if folder == "" {
		t.Skip("set PERCEPT_MNIST to a folder with MNIST's four files")
	}
	mnist, err := datasets.Library{}.Open(t.Context(), "mnist", folder)
	if err != nil {
		t.Fatal(err)
	}
	images, worst := 0, 0
	for _, index := range []int{547, 3064, 7104} {
		digit, _ := mnist.Test.Picture(index)
		figure := stimuli.NewFigure(digit, stimuli.PublishedSize)
		for _, grating := range stimuli.Conditions() {
			worst = max(worst, compare(t, grating.Draw(figure), fmt.Sprintf("gratings/mnist-test-%d/%s.png", index, grating.Name())))
			images++
		}
	}
	if images != 72 {
		t.Errorf("compared %d images", images)
	}
	t.Logf("at most %d pixels differ", worst)
}

func TestASilhouetteMatchesItsPublishedGrating(t *testing.T) {
	figure := stimuli.NewFigure(stimuli.DarkFigure.LightOnDark(readShared(t, "silhouettes/cat/cat1.png")), stimuli.PublishedSize)
	drawn := stimuli.Grating{Interval: 4, Direction: stimuli.UpperLeft}.Draw(figure)
	t.Logf("%d pixels differ", compare(t, drawn, "gratings/cat1_ag_i4_ul.png"))
}
