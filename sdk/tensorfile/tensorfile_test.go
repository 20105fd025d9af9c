package tensorfile

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

// bench/checkpoint_fixture.py wrote the files of testdata.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "weights")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func compressed(path string) []byte {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, record := range archive.File {
		must(io.Copy(must(writer.Create(record.Name)), must(record.Open())))
	}
	_ = writer.Close()
	return packed.Bytes()
}

func zipOf(names ...string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range names {
		must(writer.Create(name))
	}
	_ = writer.Close()
	return packed.Bytes()
}

func TestEveryFormatGivesPyTorchsValues(t *testing.T) {
	var want map[string]ports.Array
	if err := json.Unmarshal(must(os.ReadFile("testdata/expected.json")), &want); err != nil {
		t.Fatal(err)
	}
	paths := append(must(filepath.Glob("testdata/good/*")), saved(t, compressed("testdata/good/research.pth")))
	if len(paths) != 8 {
		t.Fatalf("the files are %v", paths)
	}
	for _, path := range paths {
		if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
	if _, err := os.Stat("executed"); err == nil {
		t.Error("a checkpoint's code ran")
	}
}

func TestALargeTensorIsTheSameWholeAndInPieces(t *testing.T) {
	const rows, columns = 3, share/2 + 1
	raw := make([]byte, 2*(1+rows*columns))
	for i := range len(raw) / 2 {
		little.PutUint16(raw[2*i:], uint16(i%0x7c00))
	}
	float16, _ := findElement(func(e element) bool { return e.dtype == "torch.float16" })
	for _, strides := range [][]int{{columns, 1}, {1, rows}} {
		file := &File{tensors: map[string]*view{"x": {
			storage: &storage{bytes.NewReader(raw), int64(len(raw))}, element: float16, offset: 1, shape: []int{rows, columns}, strides: strides,
		}}}
		must(0, file.checkSizes(MaxBytes))
		var scanned []float32
		must(0, file.Scan("x", func(piece []float32) { scanned = append(scanned, piece...) }))
		whole := must(file.Tensor("x")).Values
		for i := range rows * columns {
			if want := half(uint32((1 + i/columns*strides[0] + i%columns*strides[1]) % 0x7c00)); whole[i] != want || scanned[i] != want {
				t.Fatalf("with strides %v, value %d is %v whole and %v in pieces, not %v", strides, i, whole[i], scanned[i], want)
			}
		}
	}
}

func TestHalfPrecisionKeepsInfinityAndNaN(t *testing.T) {
	if low, nan := halves()[0xfc00], halves()[0x7c01]; !math.IsInf(float64(low), -1) || !math.IsNaN(float64(nan)) {
		t.Error(low, nan)
	}
}

func TestWhatIsNoModelIsNamed(t *testing.T) {
	legacy := "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."
	header := `{"a":{"dtype":"F32","shape":[1048576,1048576],"data_offsets":[0,0]}}`
	for path, cause := range map[string]string{
		"testdata/bad/module.pth":                                  "whole pickled module",
		"testdata/bad/legacy_module.pth":                           "whole pickled module",
		saved(t, zipOf("script/data.pkl", "script/constants.pkl")): "TorchScript",
		saved(t, zipOf("exported/archive_format")):                 "torch.export",
		saved(t, zipOf("photos/a.png")):                            "unpack it",
		"testdata/bad/two.pth":                                     `["student" "teacher"]`,
		"testdata/bad/list.pth":                                    "no dictionary",
		"testdata/bad/sparse.pth":                                  "sparse tensors are not read",
		"testdata/bad/float8.pth":                                  "float8_e4m3fn",
		"testdata/bad/terabytes.pth":                               "past the limit",
		"testdata/bad/gigabytes.pth":                               "far more values",
		"testdata":                                                 "a folder",
		"testdata/absent.pth":                                      "absent.pth",

		saved(t, []byte(string(rune(len(header)))+"\x00\x00\x00\x00\x00\x00\x00"+header)): "past the limit",
		saved(t, []byte(legacy+"\x8e\x00\x00\x00\x00\x00\x01\x00\x00")):                   "past the limit",
		saved(t, []byte("\x80\x02}q\x00X\x01\x00\x00\x00aK\x01s.")):                       "torch.save did not write",
		saved(t, []byte("version https://git-lfs.github.com/spec/v1\n")):                  "git lfs pull",
		saved(t, []byte("<!DOCTYPE html><title>Not found</title>")):                       "not a safetensors file or",
		// A dictionary that holds itself, and a million tuples inside one another.
		saved(t, []byte(legacy+"N.N.}q\x00U\x05modelh\x00s.].")):           "no dictionary",
		saved(t, []byte(legacy+"N.N.N"+strings.Repeat("\x85", 1e6)+".].")): "no dictionary",
	} {
		if _, err := Read(path); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", path, err, cause)
		}
	}
}

func TestDamageNeverCrashes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := saved(t, nil)
	for _, name := range []string{"plain.safetensors", "research.pth", "legacy.pth.tar"} {
		good := must(os.ReadFile("testdata/good/" + name))
		for range 150 {
			_ = os.WriteFile(path, good[:random.IntN(len(good))], 0o666)
			if _, err := Read(path); !ports.IsBadInput(err) {
				t.Fatalf("%s, cut off: %v", name, err)
			}
			changed := bytes.Clone(good)
			changed[random.IntN(len(good))] = byte(random.Uint32())
			_ = os.WriteFile(path, changed, 0o666)
			if _, err := Read(path); err != nil && !ports.IsBadInput(err) {
				t.Fatalf("%s, changed: %v", name, err)
			}
		}
	}
}
