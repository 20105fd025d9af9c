package imagefile

import (
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

func TestFilesReadAsPillowReadsThem(t *testing.T) {
	wanted, _ := filepath.Glob("testdata/*.want.png")
	if len(wanted) == 0 {
		t.Fatal("testdata/make_files.py writes the fixtures")
	}
	for _, wantPath := range wanted {
		path := strings.TrimSuffix(wantPath, ".want.png")
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, _ := os.Open(wantPath)
			defer file.Close()
			want, _ := png.Decode(file)
			got, err := Read(path)
			if isImage, _ := IsImage(path); err != nil || !isImage || got.Width != want.Bounds().Dx() || got.Height != want.Bounds().Dy() {
				t.Fatalf("read %d × %d, want %v; known by name: %v; error: %v", got.Width, got.Height, want.Bounds(), isImage, err)
			}
			tolerance := 0
			if name := strings.ToLower(path); strings.Contains(name, ".jp") || strings.Contains(name, "lossy") {
				tolerance = 2 // these formats leave the rounding to the decoder
			} else if strings.Contains(name, "-ink") {
				tolerance = 1
			}
			for i := range got.Width * got.Height {
				r, g, b, _ := want.At(i%got.Width, i/got.Width).RGBA()
				for channel, level := range []uint32{r, g, b} {
					if off := int(got.Pixels[i*got.Channels+channel%got.Channels]) - int(level>>8); max(off, -off) > tolerance {
						t.Fatalf("pixel %d is off by %d", i, off)
					}
				}
			}
		})
	}
}

func TestWrittenPicturesReadBack(t *testing.T) {
	for _, channels := range []int{1, 3} {
		want, path := picture.New(7, 5, channels), filepath.Join(t.TempDir(), "a.png")
		for i := range want.Pixels {
			want.Pixels[i] = uint8(37 * i)
		}
		encoded, err := EncodePNG(want)
		if err == nil {
			err = os.WriteFile(path, encoded, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %v, %v; want %v", got, err, want)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	good, _ := os.ReadFile("testdata/grey.png")
	huge := []byte(string(good))
	binary.BigEndian.PutUint64(huge[16:], 1_000_000<<32|1_000_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for cause, data := range map[string][]byte{
		"is not a PNG": []byte("a note"), "is cut off": good[:len(good)-6], "1000000 × 1000000": huge, "no such file": nil,
	} {
		path := filepath.Join(t.TempDir(), "bad.png")
		if data != nil {
			_ = os.WriteFile(path, data, 0o666)
		}
		if _, err := Read(path); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "bad.png") {
			t.Errorf("got %v, want bad input with %q", err, cause)
		}
	}
}
