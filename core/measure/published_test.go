package measure_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/tests/rig"
)

func shared(t *testing.T, name string) string {
	folder := os.Getenv("PERCEPT_SHARED")
	if folder == "" {
		t.Skip("set PERCEPT_SHARED to the folder whose data/stimuli holds Cheng et al.'s images")
	}
	return filepath.Join(folder, "data", "stimuli", name)
}

func published(t *testing.T, file string) picture.Picture {
	return rig.Must(imagefile.Read(shared(t, file)))(t)
}

func expected(t *testing.T, file string) [][]string {
	return rig.Must(csv.NewReader(bytes.NewReader(rig.Must(os.ReadFile(shared(t, file)))(t))).ReadAll())(t)[1:]
}

func TestDrawingsMatchThePublishedStimuli(t *testing.T) {
	const pixels = illusion.PublishedSize * illusion.PublishedSize
	wanted, drawn := make([]float64, pixels), make([]float64, pixels)
	for _, s := range illusion.All() {
		want, got := published(t, s.Name+".png"), s.Draw(illusion.PublishedSize)
		differing, distance := 0, 0.0
		for i := range pixels {
			wanted[i], drawn[i] = float64(want.Pixels[i*want.Channels]), float64(got.Pixels[3*i])
			distance += math.Abs(wanted[i]-drawn[i]) / pixels
			if !bytes.Equal(want.Pixels[i*want.Channels:][:want.Channels], got.Pixels[3*i:][:want.Channels]) {
				differing++
			}
		}
		number, _, _ := strings.Cut(s.Name, "_")
		exact := s.Family == illusion.Ehrenstein && s.Role != illusion.Positive || s.Role == illusion.ExtraPositive
		if s.Family == illusion.Lines {
			r := stat.Correlation(wanted, drawn, nil)
			if t.Logf("%s: r = %.5f, mean error %.3f", number, r, distance); r < 0.995 || distance > 0.7 {
				t.Error(s.Name, "differs too much")
			}
		} else if t.Logf("%s: %d pixels differ", number, differing); differing > 34 || differing > 0 && exact {
			t.Error(s.Name, "differs too much")
		}
	}
}

func TestTheOriginalTIFFsAreTheSamePictures(t *testing.T) {
	files := rig.Must(filepath.Glob(shared(t, "*.tif")))(t)
	if len(files) == 0 {
		t.Fatal("there is no TIFF")
	}
	for _, file := range files {
		stem := imagefile.Stem(filepath.Base(file))
		if !bytes.Equal(published(t, stem+".tif").Pixels, published(t, stem+".png").Pixels) {
			t.Error(stem, "differs")
		}
	}
}

func TestPublishedOrientations(t *testing.T) {
	for _, row := range expected(t, "expected-orientations.csv") {
		s := rig.Must(illusion.Named(row[0]))(t)
		line := measure.LineOf(published(t, s.Name+".png"), s.Geometry)
		got := []string{s.Name, strconv.Itoa(s.Inducer), strconv.Itoa(s.Illusory)}
		for _, reading := range slices.Concat([]measure.Reading{line.Reading}, line.IllusoryDisks, line.OtherDisks) {
			// With three inducers one disk is plain grey, for which the authors' measure gives the 45° of its rim.
			if reading.Orientation == nil && s.Inducers == 3 && len(got) == 6 {
				reading.Orientation = new(45)
			}
			got = append(got, strconv.Itoa(*reading.Orientation))
		}
		if !slices.Equal(got, row) {
			t.Errorf("got %v, want %v", got, row)
		}
	}
}

func TestPublishedCoefficients(t *testing.T) {
	for _, row := range expected(t, "expected-colour.csv") {
		s := rig.Must(illusion.Named(row[0]))(t)
		if measure.Regressor(s) != row[1] {
			t.Errorf("%s is fitted with %s", s.Name, measure.Regressor(s))
		}
		colour, tolerance := measure.ColourOf(published(t, s.Name+".png"), s), 0.5e-4
		// The published Varin figure's red is not quite symmetric, and six of its pixels differ from ours.
		if s.Family == illusion.Varin {
			tolerance = 1e-4
		}
		for i, got := range []float64{colour.Surface, colour.Stimulus} {
			if want := rig.Must(strconv.ParseFloat(row[2+i], 64))(t); math.Abs(got-want) > tolerance {
				t.Errorf("%s: coefficient %d is %.5f, want %.4f", s.Name, i+1, got, want)
			}
		}
	}
}
