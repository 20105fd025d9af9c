package nifti

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

var every = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}

func readAll(path string, voxels []int) (image *Image, values []float64, err error) {
	if image, err = Open(path); err != nil {
		return nil, nil, err
	}
	defer image.Close()
	for range image.Volumes {
		volume, err := image.Read(voxels)
		if err != nil {
			return nil, nil, err
		}
		values = append(values, volume...)
	}
	return image, values, nil
}

func TestWhatNibabelWritesIsReadExactly(t *testing.T) {
	expected := rig.GzippedJSON[map[string]struct {
		Affine  [3][4]float64
		Seconds float64
		Values  []float64
	}](t, "testdata/expected.json.gz")
	if len(expected) != len(dataTypes) {
		t.Fatalf("%d files for %d types", len(expected), len(dataTypes))
	}
	for name, want := range expected {
		image, values, err := readAll(filepath.Join("testdata", name), every)
		if err != nil || !slices.Equal(values, want.Values) || image.RepetitionTime != want.Seconds {
			t.Fatalf("%s gives %v and %v, not %+v", name, err, values, want)
		}
		for row := range want.Affine {
			if !slices.EqualFunc(image.Affine[row][:], want.Affine[row][:], func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
				t.Errorf("%s has the affine %v, not %v", name, image.Affine, want.Affine)
			}
		}
	}
}

func saved(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "image.nii")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// floats is a little-endian NIfTI-1 image of float32.
func floats(t *testing.T, dim []int16, values ...float32) []byte {
	content := rig.Must(os.ReadFile("testdata/f4.nii"))(t)[:352]
	rig.Must(binary.Encode(content[40:], binary.LittleEndian, dim))(t)
	return rig.Must(binary.Append(content, binary.LittleEndian, values))(t)
}

func TestAVolumeLargerThanTheBuffer(t *testing.T) {
	const count, edge = 300 * 300, bufferBytes / 4
	values := make([]float32, 2*count)
	for i := range values {
		values[i] = float32(i)
	}
	_, got, err := readAll(saved(t, floats(t, []int16{4, 300, 300, 1, 2}, values...)), []int{edge - 1, edge, count - 1})
	if want := []float64{edge - 1, edge, count - 1, count + edge - 1, count + edge, 2*count - 1}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestEveryCutAndDamageIsNoticed(t *testing.T) {
	for _, name := range []string{"f4.nii", "i1.nii.gz"} {
		whole := rig.Must(os.ReadFile(filepath.Join("testdata", name)))(t)
		for length := len(whole) - 1; length >= 0; length -= 5 {
			if _, _, err := readAll(saved(t, whole[:length]), every[:1]); !ports.IsBadInput(err) || length > 1 && !strings.Contains(err.Error(), "is cut off") {
				t.Fatalf("%d bytes of %s gave %v", length, name, err)
			}
		}
	}
	damaged := rig.Must(os.ReadFile("testdata/i1.nii.gz"))(t)
	damaged[len(damaged)-6]++
	for words, content := range map[string][]byte{
		"checksum":                         damaged,
		"not a NIfTI":                      bytes.Repeat([]byte("text"), 200),
		"the limits are":                   floats(t, []int16{4, 32000, 32000, 32000, 2}),
		"only three axes":                  floats(t, []int16{5, 1, 1, 1, 1, 3}),
		"NaN at voxel [0 1 0] of volume 2": floats(t, []int16{4, 1, 2, 1, 2}, 1, 2, 3, float32(math.NaN())),
	} {
		if _, _, err := readAll(saved(t, content), every[:2]); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
}

func TestMasks(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		stored       []float32
		values, want []int
		words        string
	}{
		{stored: []float32{0, 255, nan, 255}, want: []int{1, 3}},
		{stored: []float32{1e-5, 0.99999, 1.00001, -1e-5}, want: []int{1, 2}},
		{stored: []float32{3, 1, 2, 0}, values: []int{2, 3}, want: []int{0, 2}},
		{stored: []float32{3, 1, 2, 0}, values: []int{4}, words: "no voxel with a value among [4]"},
		{stored: []float32{0.4, 1, 0, 0}, words: "several values, from 0.4 to 1"},
		{stored: []float32{0, 0, nan, 0}, words: "is empty"},
	} {
		_, got, err := ReadMask(saved(t, floats(t, []int16{3, 2, 2, 1}, c.stored...)), c.values)
		if !slices.Equal(got, c.want) || c.want == nil && (!ports.IsBadInput(err) || !strings.Contains(err.Error(), c.words)) {
			t.Errorf("%+v gave %v and %v", c, got, err)
		}
	}
}
