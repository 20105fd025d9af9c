package stimuli_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/tests/rig"
)

// otsuRecord is what testdata/make_otsu.py writes.
type otsuRecord struct {
	Cases []struct {
		Width  int
		Pixels []uint8
		Level  uint8
		Good   bool
	}
	Fashion string
}

func readOtsu(t *testing.T) (record otsuRecord) {
	if err := json.Unmarshal(rig.Must(os.ReadFile("testdata/otsu.json"))(t), &record); err != nil || len(record.Cases) == 0 {
		t.Fatal(err)
	}
	return record
}

func TestOtsuAndItsFilterMatchScikitImageAndSciPy(t *testing.T) {
	for i, c := range readOtsu(t).Cases {
		p := picture.Picture{Width: c.Width, Height: len(c.Pixels) / c.Width, Channels: 1, Pixels: c.Pixels}
		if level, good := stimuli.Otsu(p), stimuli.GoodOtsuMask(p); level != c.Level || good != c.Good {
			t.Errorf("case %d: level %d and %v, want %d and %v", i, level, good, c.Level, c.Good)
		}
		for at, level := range stimuli.OtsuMask(p).Pixels {
			if (level == 255) != (c.Pixels[at] > c.Level) {
				t.Fatalf("case %d: pixel %d of the mask is %d", i, at, level)
			}
		}
	}
}

func TestEveryFashionMaskMatchesScikitImageAndSciPy(t *testing.T) {
	folder := os.Getenv("PERCEPT_FASHION")
	if folder == "" {
		t.Skip("set PERCEPT_FASHION to a folder with Fashion-MNIST's four files")
	}
	data := rig.Must(datasets.Library{}.OpenTest(t.Context(), folder, nil, 0))(t).Test
	var verdicts []byte
	kept := map[string]int{}
	for index := range data.Len() {
		p := rig.Must(data.Picture(index))(t)
		good := map[bool]byte{true: 1}[stimuli.GoodOtsuMask(p)]
		verdicts = append(verdicts, stimuli.Otsu(p), good)
		kept[data.Classes()[data.Label(index)]] += int(good)
	}
	if fmt.Sprintf("%x", sha256.Sum256(verdicts)) != readOtsu(t).Fashion {
		t.Error("a level or a verdict differs")
	}
	t.Log("kept:", kept)
}
